"""The terminal's modes, such as echo, which a command that is killed has no chance to put back.

A shell restores them after a death by signal. It sees only our ordinary exit, so the job falls to us.
"""

import os
import termios
from collections.abc import Iterator
from contextlib import suppress
from typing import Any


def save_modes() -> dict[int, list[Any]]:
    with suppress(termios.error):
        return {stream: termios.tcgetattr(stream) for stream in _terminals()}
    return {}


def restore_modes(saved: dict[int, list[Any]]) -> None:
    with suppress(termios.error):
        for stream in saved.keys() & _terminals():
            termios.tcsetattr(stream, termios.TCSANOW, saved[stream])


def _terminals() -> Iterator[int]:
    """The standard streams that are a terminal with us in its foreground. Otherwise it is another job's."""
    for stream in range(3):
        with suppress(OSError):
            if os.tcgetpgrp(stream) == os.getpgrp():
                yield stream
