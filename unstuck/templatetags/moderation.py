from django import template
from django.utils.html import format_html

from forum import permissions
from forum.flags import count_flagged_posts
from forum.models import Post, User, Visitor

register = template.Library()


@register.simple_tag
def waiting_flags() -> str:
    count = count_flagged_posts()
    return format_html(' <span class="count">{}</span>', count) if count else ""


@register.filter
def can_flag(user: Visitor, post: Post) -> bool:
    return permissions.can_flag(user, post)


@register.filter
def can_purge(user: Visitor, post: Post) -> bool:
    return permissions.can_purge(user, post)


@register.filter
def can_discipline(user: Visitor, member: User | None) -> bool:
    return member is not None and permissions.can_discipline(user, member)
