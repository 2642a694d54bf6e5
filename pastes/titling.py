"""One line that stands for a post: its error, or a title for one that was given none."""

import re

from pastes.model import Error, Kind
from pastes.reading import errors_in, segment

LONGEST_ERROR_LINE = 200
LONGEST_TITLE = 120
FEWEST_TITLE_WORDS = 4
TEXT_SEARCHED = 2000
# [19:12:27] src/operator/tensor.h:257:      at 0x17309fd0df0
INCIDENTAL = re.compile(r"\[\d\d:\d\d:\d\d\] |(?<!\S)\S{1,200}\.(?:h|cc|cpp|cu):\d+[:\]] | at 0x[0-9a-f]+")
NO_WORDS = ("![", "[![", "```")  # how an image or a fence starts
GREETING = re.compile(r"(?:hi|hello|hey|dear)\b", re.IGNORECASE)


def error_line(error: Error | None) -> str:
    if error is None:
        return ""
    first, *others = error.message.strip().split("\n")
    if first.endswith(":"):  # it only announces what follows
        first = " ".join([first, *map(str.strip, others)])
    message = INCIDENTAL.sub("", first[:TEXT_SEARCHED])
    return _shorten(": ".join(filter(None, [error.type, message])), LONGEST_ERROR_LINE)


def suggest_title(body: str, error: Error | None) -> str:
    """A first line that reads like a title, or else the error, or else the first sentence of any length."""
    opening = body[:TEXT_SEARCHED].strip()
    written = [line for line in opening.split("\n") if not line.startswith(NO_WORDS)]
    lines = [line.strip().lstrip("# ") for line in written] or [""]
    if _starts_with_a_title(opening, lines):
        return lines[0]
    wordy = (line for line in lines if len(line.split()) >= FEWEST_TITLE_WORDS)
    words = next(wordy, "") or next(filter(None, lines), "Untitled")
    return _shorten(error_line(error) or words, LONGEST_TITLE)


def title_from(body: str) -> str:
    """The same, for a text whose error has not been read yet."""
    return suggest_title(body, errors_in(body)[1])


def _starts_with_a_title(opening: str, lines: list[str]) -> bool:
    first = lines[0]
    return (
        lines[1:2] == [""]
        and len(first.split()) >= FEWEST_TITLE_WORDS
        and len(first) <= LONGEST_TITLE
        and not first.endswith((":", ",", ".", "!"))
        and not GREETING.match(first)
        and segment(opening)[0].kind == Kind.PROSE
    )


def _shorten(line: str, length: int) -> str:
    if len(line) <= length:
        return line
    cut = line[: length - 1]
    return f"{cut.rpartition(' ')[0] or cut}…"
