"""Posts and addresses, as they are given outside the forum's pages."""

import html
import re

import nh3
from django.conf import settings

from forum.models import Post
from pastes.repairing.characters import COLOUR_CODES

BLOCK_END = re.compile(r"</(?:p|div|pre|li|h\d|t[dh])>|<br>")
SPAN = re.compile(r"</?span[^>]*>")  # most of highlighted code
HTML_READ = 20_000  # of a post, which can be a megabyte long
HTML_A_CHARACTER = 20  # of an excerpt, at most


def absolute(path: str) -> str:
    return f"{settings.SITE_URL}{path}"


def excerpt(post: Post, length: int) -> str:
    """Plain text on one line, without what the page folds away."""
    spaced = BLOCK_END.sub(" ", SPAN.sub("", _start_of(post, min(length * HTML_A_CHARACTER, HTML_READ))))
    text = html.unescape(nh3.clean(spaced, tags=set(), clean_content_tags={"details"}))
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def portable_html(post: Post) -> str:
    """With absolute addresses and no classes. A long post gives only its start."""
    url = absolute(post.get_absolute_url())
    start = nh3.clean(
        _start_of(post, HTML_READ), url_relative=("rewrite_with_base", url), link_rel="nofollow ugc noopener"
    )
    if len(post.body_html) <= HTML_READ:
        return start
    return f'{start}<p><a href="{html.escape(url)}">Read the rest</a></p>'


def _start_of(post: Post, length: int) -> str:
    """It may end inside a tag, which nh3 mends."""
    return COLOUR_CODES.sub("", post.body_html[:length])
