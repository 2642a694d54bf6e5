"""Links `@name` to a member's profile. It works on rendered HTML, where prose and code are already apart."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from django.db.models import QuerySet
from django.db.models.functions import Upper
from django.utils.html import format_html

from forum.inbox.follows import hearing_members
from forum.models import Post, User

MOST_MENTIONS = 10
MOST_NAMES_TRIED = 200
NOT_PROSE = {"a", "blockquote", "code", "div", "kbd", "pre"}  # every pasted block is a div
TAG_OR_NAME = re.compile(
    r"""<(?P<closing>/?)(?P<tag>\w+)(?:[^>"]|"[^"]*")*>"""
    r"""|(?<![^\s(\[,>"'“‘—–])@(?P<name>(?>[A-Za-z0-9][\w.-]*))"""  # not user@host or pkg@1.2
    r"""(?![(/@=\[]|<br>\s*(?:async def|def|class) )"""  # nor @torch.no_grad(), @types/node or a decorator
)
MENTION_LINK = re.compile(r'<a class="mention" data-user="(\d+)"')
UNCONVERTED = '<p class="as-typed">'  # whose code and quotes were never told from its prose


def link_mentions(html: str, *, written_at: datetime | None = None) -> str:
    """Links the first few members that a post's own prose names. Whoever took a name later was not meant."""
    if "@" not in html or UNCONVERTED in html:
        return html
    found = list(islice(_names_in_prose(html), MOST_NAMES_TRIED))
    members = _members_named({spelling for match in found for spelling in _spellings(match)}, written_at)
    linked: set[User] = set()
    pieces, done = [], 0
    for match in found:
        name = next((spelling for spelling in _spellings(match) if spelling in members), None)
        if name is None or len(linked | {members[name]}) > MOST_MENTIONS:
            continue
        linked.add(members[name])
        end = match.start("name") + len(name)
        pieces += [html[done : match.start()], _link(members[name], html[match.start() : end])]
        done = end
    return "".join([*pieces, html[done:]])


def mentioned_in(html: str) -> list[int]:
    """The members' ids, in order. The sanitiser lets no post write such a link by itself."""
    return [int(user_id) for user_id in dict.fromkeys(MENTION_LINK.findall(html))]


def posts_mentioning(member: User) -> QuerySet[Post]:
    return Post.objects.filter(body_html__contains=f'<a class="mention" data-user="{member.pk}"')


def _names_in_prose(html: str) -> Iterator[re.Match[str]]:
    depth = 0
    word_ends_at = -1  # `pkg`@next has no space before its @
    for match in TAG_OR_NAME.finditer(html):
        if match["tag"] in NOT_PROSE:
            depth += -1 if match["closing"] else 1
        if match["closing"]:
            word_ends_at = match.end()
        if match["name"] and match["name"].isascii() and not depth and match.start() != word_ends_at:
            yield match


def _spellings(match: re.Match[str]) -> tuple[str, str]:
    """A last dot or dash is more often the sentence's than the name's."""
    name = match["name"].upper()
    return name, name.rstrip(".-")


def _members_named(names: set[str], joined_by: datetime | None) -> dict[str, User]:
    members = hearing_members().alias(name=Upper("username")).filter(name__in=names)
    if joined_by:
        members = members.filter(date_joined__lte=joined_by)
    return {member.username.upper(): member for member in members}


def _link(member: User, text: str) -> str:
    link = '<a class="mention" data-user="{}" href="{}">{}</a>'
    return format_html(link, member.pk, member.get_absolute_url(), text)
