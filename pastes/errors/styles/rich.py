"""Frames in the box that rich draws. Reading cell by cell works whether or not the newlines survived."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pastes.errors.packages import make_frame
from pastes.errors.styles.ipython import NOTEBOOK_CELL
from pastes.errors.styles.step import Step
from pastes.model import Frame
from pastes.repairing import Line

# /app/train.py:12 in main
_HEADING = re.compile(r"(?P<file>[^\s\d].{0,600}?):(?P<line>\d{1,7}) in (?P<function>[\w.<> :]{1,100})$")
_PATHLESS_HEADING = re.compile(r"in (?P<function>[\w.<> :]{1,100}):(?P<line>\d{1,7})$")
_POINTED = re.compile(r"[❱>] +\d{1,7} *")
_PATH = re.compile(r"(?:[A-Za-z]:\\|[/~<.]|\w+/)\S*+(?: in)?$")
_MAX_WRAPS = 4


def read_box(lines: Sequence[Line], index: int, *, in_traceback: bool) -> Step | None:
    first = lines[index].text.lstrip()
    if not first.startswith(("│", "╭")) or not (in_traceback or "Traceback" in first or ".py:" in first):
        return None
    end = index + 1
    while end < len(lines) and _is_inside(lines, end):
        end += 1
    cells = [cell for line in lines[index:end] for cell in map(str.strip, line.text.split("│")) if cell]
    closed = end < len(lines) and lines[end].text.lstrip().startswith("╰")
    width = len(lines[end].text.strip()) if closed else 0
    return Step(list(_frames(cells)), end + closed, width)


def _is_inside(lines: Sequence[Line], index: int) -> bool:
    if lines[index].text:
        return lines[index].text.lstrip().startswith("│")
    # Some editors double-space a paste.
    return index + 1 < len(lines) and lines[index + 1].text.lstrip().startswith(("│", "╰"))


def _frames(cells: list[str]) -> Iterator[Frame]:
    frame = None
    index = 0
    while index < len(cells):
        heading, following = _read_heading(cells, index)
        if heading:
            if frame:
                yield frame
            frame = heading
        elif frame and (pointed := _POINTED.match(cells[index])):
            # Indent guides part a line's number from its code.
            code = cells[index][pointed.end() :] or "".join(cells[following : following + 1])
            frame = replace(frame, code=code)
        index = following
    if frame:
        yield frame


def _read_heading(cells: list[str], index: int) -> tuple[Frame | None, int]:
    text = cells[index]
    if found := _PATHLESS_HEADING.match(text):
        return make_frame(NOTEBOOK_CELL, found["line"], found["function"]), index + 1
    for end in range(index + 1, min(index + _MAX_WRAPS, len(cells)) + 1):
        if " in " in text and (found := _HEADING.match(text)):
            return make_frame(found["file"], found["line"], found["function"]), end
        if end == len(cells) or not _PATH.match(text):
            break
        at_space = text.endswith(" in") or cells[end].partition(" ")[0] == "in"
        text += " " * at_space + cells[end]
    return None, index + 1
