from django import template

from forum.inbox.follows import is_following
from forum.models import Tag, User, Visitor

register = template.Library()


@register.filter
def follows(user: Visitor, tag: Tag) -> bool:
    return isinstance(user, User) and is_following(user, tag)
