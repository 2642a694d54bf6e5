"""The child process that runs Python-Markdown and Pygments, a JSON line in and a JSON line out.

Both take quadratic time on some input, and only a main thread can be interrupted inside a pattern.
Hence a process of their own, where a timer ends any conversion that overspends.
"""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import FrameType
from typing import cast

import nh3
import pygments
from markdown import Markdown
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from forum.markup.dialect import Dialect, Slots

# Processor time, so that a busy machine renders a post just as an idle one does.
PROSE_SECONDS = 0.5
HIGHLIGHT_SECONDS = 0.3

EXTENSIONS = [
    "nl2br",
    "sane_lists",
    "tables",
    "pymdownx.highlight",
    "pymdownx.magiclink",
    "pymdownx.saneheaders",
    "pymdownx.superfences",
    "pymdownx.tasklist",
    "pymdownx.tilde",
]
EXTENSION_OPTIONS: dict[str, dict[str, object]] = {
    "tables": {"use_align_attribute": True},
    "pymdownx.highlight": {"css_class": "block code"},
    "pymdownx.tilde": {"subscript": False},
}

SANITISER = nh3.Cleaner(
    tags={
        *("p", "br", "hr", "div", "span", "blockquote", "pre", "code", "details", "summary"),
        *("a", "img", "input", "b", "i", "em", "strong", "del", "kbd", "sub", "sup"),
        *("h3", "h4", "h5", "h6", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"),
    },
    attributes={
        "a": {"href", "title"},
        "details": {"open"},
        "div": {"data-slot"},
        "img": {"src", "alt", "title"},
        "input": {"checked"},
        "ol": {"start"},
        "span": {"class"},
        "td": {"align"},
        "th": {"align"},
    },
    allowed_classes={"div": {"block", "code"}},
    set_tag_attribute_values={"input": {"type": "checkbox", "disabled": "", "aria-label": "Done"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow ugc noopener noreferrer",
)


class Overspent(BaseException):
    """Not an Exception, which the libraries' own handlers would swallow."""


def convert(source: str, marker: str) -> str | None:
    markdown = _markdown().reset()
    cast(Slots, markdown.parser.blockprocessors["slots"]).marker = marker
    with suppress(Overspent, RecursionError), _budget(PROSE_SECONDS):
        return SANITISER.clean(markdown.convert(source))
    _markdown.cache_clear()  # stopped halfway, it holds state that a reset does not reach
    return None


@cache
def _markdown() -> Markdown:
    """Setting one up costs as much as converting a post."""
    return Markdown(extensions=[*EXTENSIONS, Dialect()], extension_configs=EXTENSION_OPTIONS)


def highlight_all(snippets: list[tuple[str, str]]) -> list[str | None]:
    results: list[str | None] = [None] * len(snippets)
    formatter = HtmlFormatter(nowrap=True)
    with suppress(Overspent, RecursionError), _budget(HIGHLIGHT_SECONDS):
        for index, (code, language) in enumerate(snippets):
            with suppress(ClassNotFound):
                tokens = list(get_lexer_by_name(language, stripnl=False).get_tokens(code))
                # A few lexers drop what they do not expect.
                if "".join(text for _, text in tokens).splitlines() == code.splitlines():
                    results[index] = pygments.format(tokens, formatter)
    return results


@contextmanager
def _budget(seconds: float) -> Iterator[None]:
    def interrupt(number: int, frame: FrameType | None) -> None:
        raise Overspent

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when its parent closes the pipe
    # Imports and pattern compilation happen on first use, and should not come out of a post's budget.
    Markdown(extensions=EXTENSIONS).convert("```python\npass\n```")
    for line in sys.stdin:
        request = json.loads(line)
        reply = [convert(request["source"], request["marker"]), highlight_all(request["snippets"])]
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve()
