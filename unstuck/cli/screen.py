"""Writes for a terminal or a pipe. All text goes through here, so that none can steer the terminal."""

import os
import re
import sys
import textwrap
from contextlib import suppress
from typing import TextIO

from unstuck.home import SetupError

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "1;31", "32", "33", "36"
NARROWEST, WIDEST = 20, 100

# Colours and cursor moves; titles, links and clipboard writes, which run to a terminator; character sets.
_ESCAPE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()].")
# With the marks that reverse the direction of text, and so could disguise it.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _CONTROL.sub("", _ESCAPE.sub("", text))


def one_line(text: str) -> str:
    return " ".join(inert(text).split())


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        is_capable = stream.isatty() and os.environ.get("TERM") != "dumb"
        self.in_colour = not os.environ.get("NO_COLOR") and (is_capable or _colour_is_forced())
        self.width = _width(stream) if stream.isatty() else None  # a pipe gets whole lines, for grep

    def paint(self, text: str, style: str = "") -> str:
        return f"\x1b[{style}m{inert(text)}\x1b[0m" if self.in_colour and style and text else inert(text)

    def lines(self, text: str, *, indent: str = "", hanging: str | None = None) -> list[str]:
        """A paragraph, cut to the width between words: an address or a path stays whole."""
        if self.width is None:
            return [indent + inert(text)]
        return textwrap.wrap(
            inert(text),
            self.width,
            initial_indent=indent,
            subsequent_indent=indent if hanging is None else hanging,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def wrap(self, text: str, style: str = "", *, indent: str = "") -> str:
        lines = [line for each in text.split("\n") for line in self.lines(each, indent=indent) or [""]]
        return "\n".join(self.paint(line, style) for line in lines)

    def show(self, *sections: str) -> None:
        """Takes what `paint` and `wrap` made."""
        encoding = self._stream.encoding or "utf-8"
        text = "\n\n".join(sections).encode(encoding, "replace").decode(encoding)
        try:
            print(text, file=self._stream, flush=True)
        except OSError as error:
            # Python would try what is left in the buffer again at its exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            raise SetupError(f"Cannot write the output: {error.strerror}.") from error


def tell(text: str, style: str = "") -> None:
    """A remark for the person, kept out of the output that a script reads."""
    screen = Screen(sys.stderr)
    screen.show(screen.wrap(text, style))


def _colour_is_forced() -> bool:
    return os.environ.get("FORCE_COLOR", "") not in ("", "0")


def _width(stream: TextIO) -> int:
    columns = 0
    with suppress(OSError):
        columns = os.get_terminal_size(stream.fileno()).columns
    return min(max(columns or 80, NARROWEST), WIDEST)
