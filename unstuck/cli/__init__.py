"""The `unstuck` command. A command's module is imported only when it runs, so that each starts fast."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from unstuck.cli.screen import inert
from unstuck.home import SetupError

USAGE = """\
usage: unstuck COMMAND [--help] ...

Get unstuck
  run        run a command and explain its failure:  unstuck run -- python train.py
  triage     diagnose a log or notebook, offline:    unstuck triage error.log
  search     search a forum by words or by an error: unstuck search nccl timeout
  ask        post a question, after a preview:       unstuck ask notes.md error.log
  login      connect run, search and ask to a forum: unstuck login URL
  logout     forget that forum and its token

Run a forum
  up         start everything: PostgreSQL, Redis, web server, worker and scheduler
  import     bring threads in from files, Stack Exchange, Discourse or GitHub
  export     write the public threads as JSON Lines
  samples    load or remove the sample threads
  setup      print the link that creates the first admin
  invite     print a link that lets one person sign up
  member     shut a member out or let them back, or remove a lost second factor
  token      print a new API token
  rebuild    render and analyse posts again
  backup     write the database and uploads to one file, while the forum runs
  restore    bring a forum back from such a file
  doctor     say what is wrong with the forum, and how to mend it

Run one part, beside your own PostgreSQL and Redis
  prepare    back up if need be, migrate, and collect static files
  web        the web server
  worker     the Celery worker
  scheduler  the Celery scheduler

Django's commands work too: `unstuck help` lists them.
"""
COMMANDS = {
    "up": ("up", "up"),
    "run": ("run", "run"),
    "triage": ("triage", "triage"),
    "search": ("search", "search"),
    "ask": ("ask", "ask"),
    "login": ("login", "login"),
    "logout": ("login", "logout"),
    "doctor": ("doctor", "doctor"),
    "web": ("parts", "web"),
    "worker": ("parts", "worker"),
    "scheduler": ("parts", "scheduler"),
}
MISUSED, INTERRUPTED = 2, 130


def main() -> int:
    _open_closed_outputs()
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help"):
        print(USAGE, end="")
        return 0
    if name == "--version":
        print(import_module("importlib.metadata").version("unstuck"))
        return 0
    if name == "help" and arguments and arguments[0] in COMMANDS:
        name, arguments = arguments[0], ["--help"]
    if name not in COMMANDS:
        if meant := import_module("unstuck.cli.mistakes").suggest(name, arguments):
            print(f"unstuck has no command {name!r}. Did you mean `{meant}`?", file=sys.stderr)
            return MISUSED
        arguments = [name, *arguments]
    module, function = COMMANDS.get(name, ("manage", "manage"))
    try:
        getattr(_load(module), function)(arguments)
    except SetupError as error:
        print(inert(str(error)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _open_closed_outputs() -> None:
    """After `>&-` Python has no stream at all. What is written there is dropped, as `print` would do."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115


def _load(module: str) -> ModuleType:
    """Imports make next to no garbage, so the collector is spared them, now and at the exit."""
    gc.disable()
    try:
        return import_module(f"unstuck.cli.{module}")
    finally:
        gc.freeze()
        gc.enable()
