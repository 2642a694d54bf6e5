"""The processor time and memory of a running forum, as Linux accounts for them."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil
from psycopg import Connection

from unstuck.home import SetupError

MEGABYTE = 1_000_000
POSTGRESQL, WEB = "PostgreSQL", "Web server"
# By a word in the command of each child of `unstuck up`
PARTS = {"gunicorn": WEB, "scheduler": "Scheduler", "worker": "Worker", "redis-server": "Redis"}


@dataclass(frozen=True)
class Memory:
    """In megabytes."""

    pss_by_part: dict[str, float]
    pss: float  # a page that several processes share is divided among them
    rss: float  # it counts in full for each


class Stack:
    def __init__(self, supervisor_id: int, database: Connection[Any]) -> None:
        self._supervisor = psutil.Process(supervisor_id)
        server = _server_of(database)
        others = {_name_of(child): child for child in self._supervisor.children() if child != server}
        self._heads = {POSTGRESQL: server, **others}

    def seconds(self, part: str) -> float:
        """Of processor time, with that of its ended children."""
        return sum(map(_seconds_of, self._family(part)))

    def memory(self) -> Memory:
        pss: Counter[str] = Counter()
        rss = 0
        families = {part: self._family(part) for part in self._heads} | {"Supervisor": [self._supervisor]}
        for name, family in families.items():
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    held = process.memory_full_info()
                    pss[name] += held.pss
                    rss += held.rss
        return Memory(
            {name: size / MEGABYTE for name, size in pss.items()}, pss.total() / MEGABYTE, rss / MEGABYTE
        )

    def _family(self, part: str) -> list[psutil.Process]:
        return [self._heads[part], *self._heads[part].children(recursive=True)]


def _server_of(database: Connection[Any]) -> psutil.Process:
    with suppress(psutil.Error):
        backend = psutil.Process(database.info.backend_pid)
        backend.memory_full_info()
        if backend.name() == "postgres" and (server := backend.parent()):
            return server
    raise SetupError("PostgreSQL must run on this machine and under this account, or it cannot be measured.")


def _name_of(process: psutil.Process) -> str:
    command = " ".join(process.cmdline())
    return next((name for word, name in PARTS.items() if word in command), process.name())


def _seconds_of(process: psutil.Process) -> float:
    """From the process's own clock, since /proc rounds to 10 ms."""
    clock = (~process.pid << 3) | 2  # what clock_getcpuclockid gives, which Python does not offer
    try:
        times = process.cpu_times()
        return time.clock_gettime(clock) + times.children_user + times.children_system
    except (OSError, psutil.NoSuchProcess):
        return 0
