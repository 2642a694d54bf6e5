"""A whole forum in a home of the benchmark's own, run as its operator would run it."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

from unstuck.home import Home, SetupError
from unstuck.stack import postgres
from unstuck.stack.listening import Listener

CHECKOUT = Path(__file__).resolve().parents[1]
PYTHON = [sys.executable, "-P", "-m"]
DOWNLOADS = ("UNSTUCK_PROGRAMS", "UNSTUCK_MODEL")  # all that is taken from the caller's settings


class Forum:
    def __init__(self, home: Path, database_url: str | None) -> None:
        self.home = Home(home.resolve())
        self.listener = free_listener()
        self.database_url = database_url
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if name in DOWNLOADS or not name.startswith(("UNSTUCK_", "DATABASE_URL", "REDIS_URL"))
        }
        self._environment |= {
            "UNSTUCK_HOME": str(self.home.path),
            "UNSTUCK_RATE_LIMITS": "off",
            "DATABASE_URL": database_url or "",
            "PYTHONPATH": str(CHECKOUT),
        }

    @contextmanager
    def running(self) -> Iterator[int]:
        """Yields the id of `unstuck up`."""
        with self.serving("up", self.listener) as process_id:
            yield process_id

    @contextmanager
    def serving(self, command: str, listener: Listener, **settings: str) -> Iterator[int]:
        self.home.create()
        log = self.home.logs / f"bench-{command}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*PYTHON, "unstuck", command, f"--port={listener.port}"],
                env=self._environment | settings,
                stdout=output,
                stderr=output,
            )
        try:
            while not listener.is_serving():
                if process.poll() is not None:
                    raise SetupError(f"{log.read_text()}`unstuck {command}` did not start.")
                time.sleep(0.1)
            yield process.pid
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait()

    def run(self, *command: str) -> bool:
        """Whether it went well. Its output is shown as progress."""
        return not subprocess.run([*PYTHON, *command], env=self._environment, stdout=sys.stderr).returncode

    def require(self, *command: str) -> None:
        if not self.run(*command):
            raise SetupError(f"`{' '.join(command)}` failed.")

    def output_of(self, *command: str) -> str:
        ended = subprocess.run([*PYTHON, *command], env=self._environment, stdout=subprocess.PIPE, text=True)
        if ended.returncode:
            raise SetupError(f"`{' '.join(command)}` failed.")
        return ended.stdout.strip()

    def connect(self) -> psycopg.Connection[Any]:
        if self.database_url:
            return psycopg.connect(self.database_url, autocommit=True)
        sockets = str(self.home.postgres_sockets)
        return psycopg.connect(host=sockets, port=postgres.PORT, user=postgres.NAME, autocommit=True)


def free_listener() -> Listener:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return Listener(*server.getsockname())
