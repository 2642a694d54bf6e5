from django import template
from django.utils.html import format_html

from forum import permissions
from forum.flags import count_flagged_posts
from forum.models import User, Visitor

register = template.Library()
register.filter(permissions.can_flag)
register.filter(permissions.can_purge)


@register.simple_tag
def waiting_flags() -> str:
    count = count_flagged_posts()
    return format_html(' <span class="count">{}</span>', count) if count else ""


@register.filter
def can_discipline(user: Visitor, member: User | None) -> bool:
    return member is not None and permissions.can_discipline(user, member)
