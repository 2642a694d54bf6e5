"""Tags and filters that every template has."""

import html
from datetime import datetime
from functools import lru_cache
from pathlib import PureWindowsPath

from django import template
from django.conf import settings
from django.template import defaultfilters, defaulttags
from django.template.base import Parser, Token
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from forum import permissions
from forum.addresses import address
from forum.models import Post, Question, User, Visitor

register = template.Library()

MINUTE, HOUR, DAY, MONTH = 60, 3600, 86_400, 30 * 86_400
_NEW_MEMBER = User()


@register.tag
def url(parser: Parser, token: Token) -> template.Node:
    """Django's tag, made quick unless it has keyword arguments."""
    node = defaulttags.url(parser, token)
    return node if node.kwargs else AddressNode(node)


class AddressNode(template.Node):
    def __init__(self, node: defaulttags.URLNode) -> None:
        self.parts = [node.view_name, *node.args]
        self.variable = node.asvar

    def render(self, context: template.Context) -> str:
        path = address(*(part.resolve(context) for part in self.parts))
        if self.variable:
            context[self.variable] = path
            return ""
        return html.escape(path) if context.autoescape else path


@register.filter
def tag_links(names: list[str]) -> str:
    return mark_safe("".join(map(_tag_link, names)))


@lru_cache(maxsize=4096)
def _tag_link(name: str) -> str:
    return format_html('<a class="tag" href="{}">{}</a>', address("tag", name), name)


@register.simple_tag
def signposts(pages: dict[int, int]) -> str:
    """A post's address names no page. This leads on from there, and shows only when it is the target."""
    links = (
        f'<a id="post-{pk:d}" href="?page={page:d}#post-{pk:d}">That post is on page {page:d}.</a>'
        for pk, page in pages.items()
    )
    return mark_safe("".join(links))


@register.simple_tag
def site_name() -> str:
    return str(settings.SITE_NAME)


@register.simple_tag
def mail_goes_to_log() -> bool:
    return bool(settings.EMAIL_BACKEND == "unstuck.logs.LogMailBackend")


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, url_name: str) -> str:
    """A link's attributes, marking it as current on its page and those under it."""
    path = address(url_name)
    is_current = context.request.path.startswith(path)
    return format_html('href="{}" aria-current="page"' if is_current else 'href="{}"', path)


@register.filter
def when(moment: datetime | None) -> str:
    if moment is None:
        return ""
    age = int((timezone.now() - moment).total_seconds())
    if age < MINUTE:
        words = "just now"
    elif age < HOUR:
        words = f"{age // MINUTE} min ago"
    elif age < DAY:
        words = f"{age // HOUR} h ago"
    elif age < MONTH:
        words = f"{age // DAY} d ago"
    else:
        words = f"{moment.day} {moment:%b %Y}"
    exact = f"{moment:%Y-%m-%d %H:%M} UTC"
    return mark_safe(f'<time datetime="{moment.isoformat()}" title="{exact}">{words}</time>')


@register.filter(is_safe=True)
@defaultfilters.stringfilter
def truncatechars(text: str, length: int) -> str:
    """Django's filter, which goes through even a short text character by character."""
    return text if len(text) <= length else defaultfilters.truncatechars(text, length)


@register.filter
def with_code(sentence: str) -> str:
    """Sets a sentence's `commands` as code."""
    parts = sentence.split("`")
    marked = format_html("{}", parts[0])
    for position, part in enumerate(parts[1:]):
        marked += format_html("{}" if position % 2 else "<code>{}</code>", part)
    return marked


@register.filter
def wrote(user: Visitor, written: Post | Question) -> bool:
    return permissions.is_author(user, written)


@register.filter
def can_edit(user: Visitor, post: Post) -> bool:
    return permissions.can_edit(user, post)


@register.filter
def can_restore(user: Visitor, post: Post) -> bool:
    return permissions.can_restore(user, post)


@register.filter
def can_steer(user: Visitor, question: Question) -> bool:
    return permissions.can_steer(user, question)


@register.filter
def may_comment_in(user: Visitor, question: Question) -> bool:
    return permissions.can_reply(_once_signed_in(user), question)


@register.filter
def may_answer(user: Visitor, question: Question) -> bool:
    return permissions.can_answer(_once_signed_in(user), question)


def _once_signed_in(user: Visitor) -> Visitor:
    """A visitor is offered what a new member could do, and signs in on sending it."""
    return user if user.is_authenticated else _NEW_MEMBER


@register.filter
def file_name(path: str) -> str:
    return PureWindowsPath(path).name or "notebook cell"  # Windows paths split at both kinds of slash
