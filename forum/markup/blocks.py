"""Code and logs, shown as they were pasted. A block's `pre` elements, joined, are its raw text."""

from html import escape

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from pastes import Span
from pastes.repairing.characters import COLOUR_CODES

WRAPPED_LINES = 4
UNFOLDED_LINES = 30
LINES_AROUND = 8  # stay open on each side of a log's error, or at each end of a log with none


def code_block(code: str, highlighted: str | None = None) -> str:
    inside = highlighted.removesuffix("\n") if highlighted else verbatim(code)
    # A command, or code that lost its line breaks, is easier to read wrapped than scrolled.
    classes = "block code wrapped" if code.count("\n") < WRAPPED_LINES else "block code"
    return f'<div class="{classes}"><pre><code>{inside}</code></pre></div>'


def environment_block(dump: str) -> str:
    return f'<div class="block environment">{folded(dump)}</div>'


def log_block(log: str, *, around: Span | None) -> str:
    return f'<div class="block log">{folded(log, around=around)}</div>'


def folded(log: str, *, around: Span | None = None) -> SafeString:
    """A long log keeps open only the lines around its error or, if it has none, its two ends."""
    lines = log.splitlines(keepends=True)
    if around is None:
        if len(lines) <= UNFOLDED_LINES:
            return _open(lines)
        head, middle, tail = lines[:LINES_AROUND], lines[LINES_AROUND:-LINES_AROUND], lines[-LINES_AROUND:]
        return _open(head) + _closed(middle, "more") + _open(tail)

    at = len(log[: around.start + 1].splitlines()) - 1
    start, end = max(at - LINES_AROUND, 0), at + LINES_AROUND + 1
    if len(lines) <= UNFOLDED_LINES:
        start, end = 0, len(lines)
    middle_html = format_html(
        "<pre><code>{}<mark>{}</mark>{}</code></pre>",
        *(verbatim("".join(part)) for part in (lines[start:at], lines[at : at + 1], lines[at + 1 : end])),
    )
    return _closed(lines[:start], "earlier") + middle_html + _closed(lines[end:], "later")


def verbatim(text: str) -> SafeString:
    """Escaped text. A terminal's colour codes are kept for copying, but not shown."""
    return mark_safe(COLOUR_CODES.sub(r"<span hidden>\g<0></span>", escape(text)))


def _open(lines: list[str]) -> SafeString:
    return format_html("<pre><code>{}</code></pre>", verbatim("".join(lines)))


def _closed(lines: list[str], which: str) -> SafeString:
    if len(lines) < 3:
        return _open(lines) if lines else SafeString()
    label = f"{len(lines):,} {which} lines"
    return format_html('<details class="fold"><summary>{}</summary>{}</details>', label, _open(lines))
