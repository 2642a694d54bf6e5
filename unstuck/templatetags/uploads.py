from django import template

from forum.models import Post, Visitor
from forum.permissions import is_author, is_moderator
from forum.uploads import can_remove_upload, names_in

register = template.Library()
register.filter(can_remove_upload)


@register.filter
def manages_images_of(user: Visitor, post: Post) -> bool:
    return (is_author(user, post) or is_moderator(user)) and bool(names_in(post))


@register.simple_tag(takes_context=True)
def opening_post(context: template.Context) -> Post:
    """A thread's page has read it already. The diagnosis that is swapped in later has not."""
    post: Post = context["thread"].opening.post if "thread" in context else context["question"].opening
    return post
