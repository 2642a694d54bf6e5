"""Guesses what a mistyped command was meant to be. It must not take any of Django's commands for one."""

import re
import shlex
from difflib import get_close_matches

from unstuck.cli import USAGE

LISTED = re.findall(r"^  (\w+) ", USAGE, re.MULTILINE)
OTHER_WORDS = {"exec": "run", "diagnose": "triage", "explain": "triage", "find": "search", "post": "ask"}
OTHER_WORDS |= {"signin": "login", "auth": "login", "start": "up", "serve": "up"}
LIKENESS = 0.66  # just enough for two letters swapped among three
_PROGRAM = re.compile(r"--|.*/.*|python[\d.]*|torchrun|accelerate|deepspeed|pytest|bash")


def suggest(name: str, arguments: list[str]) -> str | None:
    if name in LISTED:
        return None
    if name.endswith(".py"):
        return shlex.join(["unstuck", "run", "--", "python", name, *arguments])
    if name.endswith((".log", ".out", ".txt", ".ipynb")):
        return shlex.join(["unstuck", "triage", name, *arguments])
    if _PROGRAM.fullmatch(name):
        return shlex.join(["unstuck", "run", *([] if name == "--" else ["--"]), name, *arguments])
    close = get_close_matches(name.lower().lstrip("-"), LISTED, n=1, cutoff=LIKENESS)
    meant = OTHER_WORDS.get(name) or next(iter(close), None)
    return meant and f"unstuck {meant}"
