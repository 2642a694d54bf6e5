"""A program's output, made fit to read."""

from pastes import Reading
from unstuck.cli.screen import inert

LINES_BEFORE, LINES_AFTER, LAST_LINES = 20, 10, 40
LONGEST_LINE = 2000
LONGEST_EXCERPT = 100_000


def as_displayed(text: str) -> str:
    """Without colours, and with only the last state of each progress bar."""
    lines = []
    for line in text.split("\n"):
        drawn = [state for state in map(inert, line.split("\r")) if state.strip()]
        lines.append(drawn[-1].rstrip() if drawn else "")
    return "\n".join(lines)


def excerpt(log: str, reading: Reading) -> str:
    """The error with the errors that led to it, a few lines around them, and the log's end."""
    lines = log.split("\n")
    kept = set(range(len(lines))[-LAST_LINES:])
    errors, error = reading.errors, reading.error
    for _ in errors:
        if error is None or not error.spans:
            break
        first, last = (log.count("\n", 0, at) for at in (error.spans[0].start, error.spans[0].end))
        kept |= set(range(max(first - LINES_BEFORE, 0), min(last + LINES_AFTER + 1, len(lines))))
        error = None if error.caused_by is None else errors[error.caused_by]

    shown = []
    for number in sorted(kept):
        if number and number - 1 not in kept:
            shown.append("[...]")
        shown.append(_without_middle(lines[number]))
    return "\n".join(shown)[-LONGEST_EXCERPT:]


def _without_middle(line: str) -> str:
    half = LONGEST_LINE // 2
    return line if len(line) <= LONGEST_LINE else f"{line[:half]} [...] {line[-half:]}"
