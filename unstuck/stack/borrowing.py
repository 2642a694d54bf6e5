"""Gives a management command the private database, whether or not the forum is running."""

import fcntl
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from unstuck.home import Home
from unstuck.stack import postgres, programs
from unstuck.stack.supervisor import START_SECONDS, AlreadyRunning, supervise


@contextmanager
def borrow_database(home: Home, command: str) -> Iterator[None]:
    """Uses the server if it answers. Otherwise starts it, and stops it after the last command using it."""
    home.create()
    busy = f"`unstuck {command}` is using the forum in {home.path}. Try again when it has finished."
    deadline = time.monotonic() + START_SECONDS
    with (home.run / "borrowers").open("w") as borrowers, ExitStack() as stack:
        fcntl.flock(borrowers, fcntl.LOCK_SH)
        while not postgres.is_ready(home):
            try:
                supervisor = stack.enter_context(supervise(home, busy=busy))
            except AlreadyRunning:  # its holder is starting or stopping the server
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)
            else:
                programs.provide(home, partial(print, file=sys.stderr))
                postgres.start(home, supervisor)
                stack.callback(fcntl.flock, borrowers, fcntl.LOCK_EX)
        yield
