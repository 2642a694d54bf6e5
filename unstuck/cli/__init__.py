"""The `unstuck` command. A command's module is imported only when it runs, so that each starts fast."""

import sys
from importlib import import_module

from unstuck.home import SetupError

USAGE = """\
usage: unstuck COMMAND [--help] ...

Run a forum
  up         start everything: PostgreSQL, Redis, web server, worker and scheduler
  import     bring threads in from files, Stack Exchange, Discourse or GitHub
  export     write the public threads as JSON Lines
  samples    load or remove the sample threads
  setup      print the link that creates the first admin
  token      print a new API token
  rebuild    render and analyse posts again

Read an error, with no forum
  triage     diagnose files or standard input

Run one part, beside your own PostgreSQL and Redis
  prepare    migrate the database and collect static files
  web        the web server
  worker     the Celery worker
  scheduler  the Celery scheduler

Django's commands work too: `unstuck help` lists them.
"""
COMMANDS = {
    "up": ("up", "up"),
    "triage": ("triage", "triage"),
    "web": ("parts", "web"),
    "worker": ("parts", "worker"),
    "scheduler": ("parts", "scheduler"),
}
INTERRUPTED = 130


def main() -> int:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help"):
        print(USAGE, end="")
        return 0
    if name == "--version":
        print(import_module("importlib.metadata").version("unstuck"))
        return 0
    if name not in COMMANDS:
        arguments = [name, *arguments]
    module, function = COMMANDS.get(name, ("manage", "manage"))
    try:
        getattr(import_module(f"unstuck.cli.{module}"), function)(arguments)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
