"""Starts a home's processes, restarts those that die, and stops them all."""

import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from unstuck.home import Home, SetupError

START_SECONDS = 120  # PostgreSQL may have a long log to replay
STOP_SECONDS = 15
WATCH_SECONDS = 0.25
RESTART_PAUSE_SECONDS = 2  # between two starts of one service


class AlreadyRunning(SetupError):
    pass


@dataclass(frozen=True)
class Service:
    name: str
    command: Sequence[str | Path]
    is_ready: Callable[[], bool] = lambda: True
    before_start: Callable[[], None] = lambda: None
    stop_signal: int = signal.SIGTERM
    is_server: bool = False  # stopped only after the processes that use it
    log: Path | None = None  # None shares the terminal
    process_options: dict[str, Any] = field(default_factory=dict)


class Supervisor:
    def __init__(self, home: Home) -> None:
        self._record = home.run / "processes.json"
        self._running: dict[str, tuple[Service, subprocess.Popen[bytes]]] = {}
        self._started: dict[str, float] = {}

    def start(self, service: Service) -> None:
        """Return once the service is ready."""
        process = self._spawn(service)
        deadline = time.monotonic() + START_SECONDS
        while not service.is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise SetupError(f"{service.name} did not start. See {service.log or 'the lines above'}.")
            time.sleep(0.05)

    def keep_alive(self) -> None:
        """Never returns: a signal's exception is the way out."""
        while True:
            time.sleep(WATCH_SECONDS)
            for service, process in list(self._running.values()):
                may_start = time.monotonic() - self._started[service.name] > RESTART_PAUSE_SECONDS
                if may_start and process.poll() is not None:
                    print(f"{service.name} stopped unexpectedly; starting it again.", file=sys.stderr)
                    _kill_group(process.pid)  # what it left may hold its port
                    self._spawn(service)

    def stop(self) -> None:
        """End every recorded process, whether this supervisor started it or one that was killed did."""
        entries = self._read_record()
        for servers in (False, True):
            _end([entry for entry in entries if entry.get("is_server", False) == servers])
        for _, child in self._running.values():
            child.poll()
        self._running.clear()
        self._record.unlink(missing_ok=True)

    def _spawn(self, service: Service) -> subprocess.Popen[bytes]:
        service.before_start()
        with ExitStack() as files:
            log = files.enter_context(service.log.open("ab")) if service.log else None
            # In a session of its own, Ctrl-C reaches only the supervisor, which stops things in order.
            process = subprocess.Popen(
                service.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **service.process_options,
            )
        self._running[service.name] = (service, process)
        self._started[service.name] = time.monotonic()
        entries = {entry["name"]: entry for entry in self._read_record()}
        entries[service.name] = {
            "name": service.name,
            "pid": process.pid,
            "started": psutil.Process(process.pid).create_time(),
            "stop_signal": service.stop_signal,
            "is_server": service.is_server,
        }
        draft = self._record.with_suffix(".new")
        draft.write_text(json.dumps(list(entries.values())))
        draft.replace(self._record)
        return process

    def _read_record(self) -> list[dict[str, Any]]:
        try:
            return list(json.loads(self._record.read_text()))
        except (FileNotFoundError, ValueError):  # a power cut can leave it empty
            return []


@contextmanager
def supervise(home: Home, *, busy: str = "") -> Iterator[Supervisor]:
    """Hold the home's lock, which the kernel frees however this process ends.

    `busy` is what anyone else who wants the lock is told meanwhile.
    """
    home.create()
    with (home.run / "lock").open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            running = f"Unstuck is already running from {home.path}, at {home.address()}"
            raise AlreadyRunning(lock.read() or running) from None
        lock.truncate(0)
        lock.write(busy)
        lock.flush()
        supervisor = Supervisor(home)
        supervisor.stop()
        try:
            yield supervisor
        finally:
            supervisor.stop()


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _end(entries: list[dict[str, Any]]) -> None:
    signalled = []
    for entry in entries:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(entry["pid"])
            # Process ids are reused. The start time is derived from the clock, which may be nudged.
            if abs(process.create_time() - entry["started"]) < 2:
                process.send_signal(entry["stop_signal"])
                signalled.append(process)
    deadline = time.monotonic() + STOP_SECONDS
    while any(map(is_alive, signalled)) and time.monotonic() < deadline:
        time.sleep(0.02)
    for process in signalled:
        _kill_group(process.pid)


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
