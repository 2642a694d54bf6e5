"""The settings that are whole numbers. Commands read them before Django is loaded."""

import os

from unstuck.home import SetupError

WORKING_THREADS = 4  # of a web process


def web_processes() -> int:
    return count("UNSTUCK_WEB_PROCESSES", 2, least=1)


def worker_processes() -> int:
    return count("UNSTUCK_WORKER_PROCESSES", 2, least=1)


def waiters() -> int:
    """How many requests may sleep in one process. Each has a thread besides the working ones."""
    return count("UNSTUCK_WAITERS", 6)


def count(variable: str, default: int, *, least: int = 0) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal():
        raise SetupError(f"{variable} must be a whole number, not {text!r}.")
    if int(text) < least:
        raise SetupError(f"{variable} must be at least {least}.")
    return int(text)
