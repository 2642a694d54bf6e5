"""`unstuck up`: from nothing to a running forum, in the foreground."""

import argparse
import os
import signal
import subprocess
import sys
from contextlib import suppress
from types import FrameType

from unstuck import counts
from unstuck.cli.parts import add_listener_options
from unstuck.home import Home, SetupError
from unstuck.stack import postgres, programs, redis
from unstuck.stack.listening import Listener
from unstuck.stack.supervisor import Service, Supervisor, supervise

UNSTUCK = [sys.executable, "-P", "-m", "unstuck"]
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def up(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="unstuck up", description="Start the forum. Ctrl-C stops it.")
    parser.add_argument("--demo", action="store_true", help="load the sample threads")
    add_backup_option(parser)
    add_listener_options(parser)
    options = parser.parse_args(arguments)
    home, listener = Home.locate(), Listener(options.host, options.port)
    counts.web_processes()  # a wrong number is refused before anything starts
    counts.worker_processes()

    _stop_on_signals()
    with suppress(KeyboardInterrupt), supervise(home) as supervisor:
        listener.require_free()
        home.remember_address(listener.address)
        _say(f"Starting Unstuck, with its data in {home.path}")
        if os.geteuid() == 0:
            _say("  Running as root. For a forum that others can reach, use an ordinary account.")
        _start_servers(home, supervisor)
        _say("  Preparing the database")
        notices = _prepare(demo=options.demo, no_backup=options.no_backup)
        _say("  Starting the web server, worker and scheduler")
        supervisor.start(Service("The worker", [*UNSTUCK, "worker"]))
        supervisor.start(Service("The scheduler", [*UNSTUCK, "scheduler"]))
        web = [*UNSTUCK, "web", f"--host={listener.host}", f"--port={listener.port}"]
        supervisor.start(Service("The web server", web, is_ready=listener.is_serving))
        _say(f"\n{notices}Ctrl-C stops it. Unstuck is running at {home.address()}")
        supervisor.keep_alive()
    _say("Stopped.")


def add_backup_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-backup", action="store_true", help="upgrade the database without backing it up")


def _start_servers(home: Home, supervisor: Supervisor) -> None:
    servers = [("PostgreSQL", "DATABASE_URL", postgres.start), ("Redis", "REDIS_URL", redis.start)]
    for name, variable, start in servers:
        if os.environ.get(variable):
            _say(f"  Using the {name} in {variable}")
            continue
        programs.provide(home, lambda line: _say(f"  {line}"))
        _say(f"  Starting {name}")
        start(home, supervisor)


def _prepare(*, demo: bool, no_backup: bool) -> str:
    """Django runs apart from the supervisor, which stays small. Returns what the operator should read."""
    command = [*UNSTUCK, "prepare", *(["--demo"] if demo else []), *(["--no-backup"] if no_backup else [])]
    prepared = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if prepared.returncode:
        raise SetupError("Unstuck did not start.")
    return prepared.stdout


def _stop_on_signals() -> None:
    def stop(number: int, frame: FrameType | None) -> None:
        for each in STOP_SIGNALS:
            signal.signal(each, signal.SIG_IGN)  # a second Ctrl-C must not cut the shutdown short
        with suppress(OSError):  # the terminal may be gone
            os.write(sys.stdout.fileno(), b"\nStopping\n")
        raise KeyboardInterrupt

    for each in STOP_SIGNALS:
        under_nohup = each == signal.SIGHUP and signal.getsignal(each) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(each, stop)


def _say(line: str) -> None:
    print(line, flush=True)
