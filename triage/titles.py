"""One line that stands for a post: its error, or a title for one that was given none."""

import re

import pastes

LONGEST_ERROR_LINE = 200
LONGEST_TITLE = 120
FEWEST_TITLE_WORDS = 4
TEXT_SEARCHED = 2000
# [19:12:27] src/operator/tensor.h:257:      at 0x17309fd0df0
INCIDENTAL = re.compile(r"\[\d\d:\d\d:\d\d\] |(?<!\S)\S{1,200}\.(?:h|cc|cpp|cu):\d+[:\]] | at 0x[0-9a-f]+")
IMAGE = ("![", "[![")
GREETING = re.compile(r"(?:hi|hello|hey|dear)\b", re.IGNORECASE)


def error_line(error: pastes.Error | None) -> str:
    if error is None:
        return ""
    first, *others = error.message.strip().split("\n")
    if first.endswith(":"):  # it only announces what follows
        first = " ".join([first, *map(str.strip, others)])
    message = INCIDENTAL.sub("", first[:TEXT_SEARCHED])
    return _shorten(": ".join(filter(None, [error.type, message])), LONGEST_ERROR_LINE)


def suggest_title(body: str, error: pastes.Error | None) -> str:
    """A first line that reads like a title, or else the error, or else the first sentence of any length."""
    opening = body[:TEXT_SEARCHED].strip()
    lines = [line.strip().lstrip("# ") for line in opening.split("\n") if not line.startswith(IMAGE)] or [""]
    if _starts_with_a_title(opening, lines):
        return lines[0]
    wordy = (line for line in lines if len(line.split()) >= FEWEST_TITLE_WORDS)
    return _shorten(error_line(error) or next(wordy, lines[0]) or "Untitled", LONGEST_TITLE)


def _starts_with_a_title(opening: str, lines: list[str]) -> bool:
    first = lines[0]
    return (
        lines[1:2] == [""]
        and len(first.split()) >= FEWEST_TITLE_WORDS
        and len(first) <= LONGEST_TITLE
        and not first.endswith((":", ",", ".", "!"))
        and not GREETING.match(first)
        and pastes.segment(opening)[0].kind == pastes.Kind.PROSE
    )


def _shorten(line: str, length: int) -> str:
    if len(line) <= length:
        return line
    cut = line[: length - 1]
    return f"{cut.rpartition(' ')[0] or cut}…"
