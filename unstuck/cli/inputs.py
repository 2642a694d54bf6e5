"""Text from files and standard input."""

import sys
from collections.abc import Callable
from pathlib import Path

from pastes.files import UnreadableFile, text_of

STANDARD_INPUT = "-"


def read_input(name: str, convert: Callable[[str, bytes], str] = text_of) -> str:
    """Raises UnreadableFile, with the reason."""
    if name == STANDARD_INPUT and sys.stdin is None:
        raise UnreadableFile("It is closed.")
    try:
        return convert(name, sys.stdin.buffer.read() if name == STANDARD_INPUT else Path(name).read_bytes())
    except OSError as error:
        raise UnreadableFile(error.strerror) from error


def input_name(name: str) -> str:
    """What a message calls it."""
    return "Standard input" if name == STANDARD_INPUT else name


def is_typing() -> bool:
    """Whether standard input is a person, not a pipe or a file."""
    return sys.stdin is not None and sys.stdin.isatty()
