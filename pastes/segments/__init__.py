"""Divides a post into prose and the blocks that must be shown as they were pasted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby

from pastes.errors import Findings
from pastes.errors.sighting import Form, Sighting
from pastes.model import Kind, Segment, Span
from pastes.prose import is_personal, opens_with_link
from pastes.repairing import Fence, Line, Repaired
from pastes.repairing.characters import clean
from pastes.segments.block import Block
from pastes.segments.fenced import fence_block
from pastes.segments.unfenced import find_blocks

__all__ = ["divide"]

_LOG_FORMS = (Form.FATAL, Form.LOGGED, Form.SIGNAL, Form.WARNING)
# <pre class="python"><code>, and the byte order mark that a file may have before its first fence
_TAGS = re.compile(r"</?(?:pre|code)(?: [^<>\n]{0,200})?>|\ufeff")


def divide(text: str, repaired: Repaired, findings: Findings) -> list[Segment]:
    traceback_rows, log_rows = _error_rows(findings)
    blocks = list(_fenced(repaired, traceback_rows, log_rows))
    fenced_rows = {row for block in blocks for row in range(block.first_row, block.last_row + 1)}
    blocks += _unfenced(repaired.lines, fenced_rows, traceback_rows, log_rows)
    return list(_cover(text, repaired, sorted(blocks, key=lambda block: block.first_row)))


def _error_rows(findings: Findings) -> tuple[set[int], set[int]]:
    tracebacks: list[tuple[int, int]] = []
    logs = [(stack.first.row, stack.last.row) for stack in findings.native_stacks]
    for sighting in findings.sightings:
        if sighting.first is sighting.last and opens_with_link(sighting.first.text):
            continue  # the title of another thread
        if _is_traceback(sighting):
            tracebacks.append((_first_row(sighting), sighting.last.row))
        elif (
            sighting.form in _LOG_FORMS and not sighting.first.quote and not is_personal(sighting.first.text)
        ):
            logs.append((sighting.first.row, sighting.last.row))
    return _rows_of(tracebacks), _rows_of(logs)


def _is_traceback(sighting: Sighting) -> bool:
    if sighting.form is Form.STATEMENT:
        # A class alone is a heading, and a line that goes on in the asker's words is a sentence.
        alone = sighting.first is sighting.last and not sighting.first.fence
        return bool(sighting.message) and not (alone and not sighting.first.text.endswith(sighting.message))
    return sighting.form is Form.TRACEBACK or bool(sighting.frames)


def _first_row(sighting: Sighting) -> int:
    """A chain is one block, with whatever stands between its parts."""
    cause = sighting.cause
    joined = cause and sighting.first.row - cause.last.row <= 8
    return cause.last.row if cause and joined else sighting.first.row


def _rows_of(stretches: list[tuple[int, int]]) -> set[int]:
    rows: set[int] = set()
    reached = 0
    for first, last in sorted(stretches):
        rows.update(range(max(first, reached), last + 1))
        reached = max(reached, last)
    return rows


def _fenced(repaired: Repaired, traceback_rows: set[int], log_rows: set[int]) -> Iterator[Block]:
    held: dict[Fence | None, list[Line]] = defaultdict(list)
    for line in repaired.lines:
        held[line.fence].append(line)
    free_from = 0
    for fence in repaired.fences:
        if not free_from <= fence.first_row <= fence.last_row:
            continue
        if fence.quoted and not any(line.row in traceback_rows for line in held[fence]):
            continue
        free_from = fence.last_row + 1
        yield fence_block(fence, held[fence], traceback_rows, log_rows)


def _unfenced(
    lines: list[Line], fenced_rows: set[int], traceback_rows: set[int], log_rows: set[int]
) -> list[Block]:
    def place(line: Line) -> Kind | None:
        if line.row in fenced_rows:
            return None
        return Kind.TRACEBACK if line.row in traceback_rows else Kind.PROSE

    blocks: list[Block] = []
    rows = {line.row: line for line in reversed(lines)}
    for kind, group in groupby(reversed(rows.values()), key=place):
        run = list(group)
        if kind is Kind.TRACEBACK:
            blocks.append(Block(kind, run[0].row, run[-1].row))
        elif kind is Kind.PROSE:
            blocks += find_blocks(run, log_rows)
    return blocks


def _cover(text: str, repaired: Repaired, blocks: list[Block]) -> Iterator[Segment]:
    starts = [0, *accumulate(len(row) + 1 for row in text.split("\n"))]
    starts[-1] = len(text)
    position = 0
    for block in blocks:
        span = Span(max(position, starts[block.first_row]), starts[block.last_row + 1])
        if span.start >= span.end:
            continue
        if position < span.start:
            yield _prose(position, span.start)
        yield Segment(block.kind, span, _content(text, span, block.fence, repaired), block.language)
        position = span.end
    if position < len(text):
        yield _prose(position, len(text))


def _prose(start: int, end: int) -> Segment:
    return Segment(Kind.PROSE, Span(start, end), Span(start, end))


def _content(text: str, span: Span, fence: Fence | None, repaired: Repaired) -> Span:
    """The span without its fence's markers, unless something else would be lost with them."""
    if fence is None:
        return span
    inner = repaired.span(fence.start, fence.end)
    start = min(max(inner.start, span.start), span.end)
    end = max(min(inner.end, span.end), start)
    start = _before_unseen(text, span.start, start)
    opening = text[span.start : start].lower().replace(fence.language, "", 1)
    return Span(
        start if _is_marker(opening) else span.start, end if _is_marker(text[end : span.end]) else span.end
    )


def _before_unseen(text: str, floor: int, start: int) -> int:
    """A byte order mark or a colour code that opens the first row of a fence is part of that row."""
    row_start = text.rfind("\n", floor, start) + 1
    is_unseen = floor < row_start < start and not clean(text[row_start:start]).text
    return row_start if is_unseen else start


def _is_marker(text: str) -> bool:
    """Whether the text is only a fence's marks, or the HTML tags that stand for them."""
    return not _TAGS.sub("", text).strip("`~{}.> \t\r\n")
