"""Runs the engine in a child process, so that a text which crashes or hangs it harms nothing else."""

import atexit
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from math import ceil, inf
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from triage import engine

Result = TypeVar("Result")

TIME_LIMIT_SECONDS = 10
PATIENCE_SECONDS = 1  # after which a call no longer keeps other threads waiting


class EngineFailure(Exception):
    """The engine raised, crashed or ran out of time on this text."""


class EngineLost(Exception):
    """Its process did not start or was killed from outside, which says nothing about the text."""


def isolated(function: Callable[..., Result], *arguments: Any, seconds: float = TIME_LIMIT_SECONDS) -> Result:
    """`function(*arguments)`, for a function that needs no Django. All three travel by pickle."""
    with _shared.borrow() as child:
        result: Result = child.call(function, arguments, seconds)
    return result


def start_engine() -> None:
    """Ahead of the first call, which would otherwise wait half a second for it."""
    _shared.child.start()


class _Child:
    """Started when it is first needed, and again after it has been lost."""

    def __init__(self) -> None:
        self.busy_since = inf
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if self._process and self._process.poll() is None:
            return
        self.close()
        ours, theirs = socket.socketpair()
        with ours, theirs:
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
            self._process = subprocess.Popen(command, stdin=theirs.fileno())
            self._line: Connection[Any, Any] = Connection(ours.detach())
        self._is_ready = False

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        try:
            self._wait_until_ready()
            self.busy_since = time.monotonic()
            result, problem = self._exchange(function, arguments, seconds)
        except BaseException:
            self.close()  # or its reply would go to the next caller
            raise
        finally:
            self.busy_since = inf
        if problem:
            raise EngineFailure(problem)
        return result

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
            self._line.close()

    def _wait_until_ready(self) -> None:
        try:
            self.start()
            self._is_ready = self._is_ready or self._line.recv()
        except (EOFError, OSError) as error:
            raise EngineLost("The engine's process did not start.") from error

    def _exchange(self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        assert self._process
        with suppress(EOFError, ConnectionError):
            self._line.send((function, arguments, seconds))
            if not self._line.poll(seconds):
                raise EngineFailure(f"The engine took more than {seconds} seconds.")
            return self._line.recv()
        status = self._process.wait()
        if status == -signal.SIGKILL:
            raise EngineLost("The engine's process was killed.")
        raise EngineFailure(f"The engine's process ended with status {status}.")


class _Shared:
    """The one child that a process keeps, which its threads take turns with."""

    def __init__(self) -> None:
        self._forget()
        os.register_at_fork(after_in_child=self._forget)
        atexit.register(lambda: self.child.close())

    @contextmanager
    def borrow(self) -> Iterator[_Child]:
        while not self._lock.acquire(timeout=PATIENCE_SECONDS / 4):
            if time.monotonic() - self.child.busy_since > PATIENCE_SECONDS:
                with closing(_Child()) as spare:
                    yield spare
                return
        try:
            yield self.child
        finally:
            self._lock.release()

    def _forget(self) -> None:
        self._lock = threading.Lock()
        self.child = _Child()


_shared = _Shared()


def serve() -> None:
    """The child's side. It ends when its parent hangs up."""
    for stop in (signal.SIGINT, signal.SIGTERM):  # sent to a whole group, they would look like a crash
        signal.signal(stop, signal.SIG_IGN)
    line: Connection[Any, Any] = Connection(sys.stdin.fileno())
    engine.diagnose("RuntimeError: a trial")  # loading the catalogue does not come out of a text's time
    with suppress(EOFError, ConnectionError):
        line.send(True)
        while True:
            function, arguments, seconds = line.recv()
            signal.alarm(ceil(seconds) + 5)  # ends a hang that has outlived the parent
            try:
                reply = function(*arguments), ""
            except Exception:
                reply = None, traceback.format_exc()
            signal.alarm(0)
            line.send(reply)
