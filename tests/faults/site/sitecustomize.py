"""Python loads this into every process of a forum that has this folder on its PYTHONPATH.

A text with the word `poison-KIND` harms whatever reads it, for as long as $POISONS has a file of that name.
"""

import ctypes
import os
import re
import resource
import signal
import time
from contextlib import suppress
from pathlib import Path

import pastes

FOLDER = Path(os.environ["POISONS"])


def sign(switch):
    """Never makes the file, which the test may have removed this moment."""
    with suppress(FileNotFoundError), switch.open("r+") as file:
        file.write(f"{os.getpid():10}")


def throw(switch):
    raise ZeroDivisionError("poisoned")


def crash(switch):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


def hang(switch):
    """In C, holding the interpreter's lock, and deaf to every signal that can be blocked."""
    sign(switch)
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    ctypes.PyDLL(None).sleep(600)


def hold(switch):
    """Says which process has the post in hand, and keeps it there."""
    sign(switch)
    while switch.exists():
        time.sleep(0.02)


def poison(name, text_of, effects):
    original = getattr(pastes, name)

    def poisoned(subject, **options):
        for kind in re.findall(r"poison-(\w+)", text_of(subject)):
            if kind in effects and (FOLDER / kind).exists():
                effects[kind](FOLDER / kind)
        return original(subject, **options)

    poisoned.__module__, poisoned.__qualname__ = "pastes", name  # where pickle looks for it
    setattr(pastes, name, poisoned)


for name in ("read", "errors_in"):
    poison(name, str, {"throw": throw, "crash": crash, "hang": hang})
# Only the worker's own process calls it by this name, when the engine has done its part.
poison("fingerprint", lambda error: error.message, {"hold": hold, "worker": crash})
