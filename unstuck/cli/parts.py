"""`unstuck web`, `worker` and `scheduler`: the forum's three processes, for `up` and for containers alike."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from unstuck import counts
from unstuck.home import DEFAULT_PORT, Home
from unstuck.stack.listening import Listener

# Libraries read these as a process starts. By default, each core would add threads and heaps of its own.
THRIFT = {"MALLOC_ARENA_MAX": "2", "OPENBLAS_NUM_THREADS": "1"}


def web(arguments: list[str]) -> NoReturn:
    parser = argparse.ArgumentParser(prog="unstuck web", description="Run the web server.")
    add_listener_options(parser)
    options = parser.parse_args(arguments)
    home, listener = _home(), Listener(options.host, options.port)
    home.remember_address(listener.address)
    _become(
        "gunicorn",
        "unstuck.wsgi",
        f"--bind={listener}",
        f"--workers={counts.web_processes()}",
        f"--threads={counts.WORKING_THREADS + counts.waiters()}",
        "--config=python:unstuck.server",
        "--preload",
        "--graceful-timeout=5",
        "--log-level=warning",
        "--no-control-socket",
        f"--worker-tmp-dir={home.run}",
    )


def worker(arguments: list[str]) -> NoReturn:
    argparse.ArgumentParser(prog="unstuck worker", description="Run a Celery worker.").parse_args(arguments)
    _become(
        "celery",
        "--quiet",
        "--app=unstuck.celery",
        "worker",
        f"--concurrency={counts.worker_processes()}",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
    )


def scheduler(arguments: list[str]) -> NoReturn:
    argparse.ArgumentParser(prog="unstuck scheduler", description="Run the scheduler.").parse_args(arguments)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they load every view
    _become("unstuck.work.scheduler", settings="unstuck.work.scheduler_settings")


def add_listener_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=port, default=DEFAULT_PORT, help="default: %(default)s")


def port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _home() -> Home:
    home = Home.locate()
    home.create()
    return home


def _become(module: str, *arguments: str, settings: str = "unstuck.settings") -> NoReturn:
    home = _home()
    environment = THRIFT | os.environ | {"DJANGO_SETTINGS_MODULE": settings, "UNSTUCK_HOME": str(home.path)}
    if (model := environment.get("UNSTUCK_MODEL", "off")) not in ("", "off"):
        environment["UNSTUCK_MODEL"] = str(Path(model).expanduser().resolve())
    import_module("unstuck.settings")  # a wrong value is then one line, and not the server's traceback
    # gunicorn and Celery import from the working folder, where a `triage.py` of the operator's might lie.
    os.chdir(home.run)
    os.execve(sys.executable, [sys.executable, "-P", "-m", module, *arguments], environment)
