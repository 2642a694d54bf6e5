"""Finds the Python that a command runs on, without running the command."""

import getopt
import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

# These run the command that follows their own options.
LAUNCHERS = {
    *("nohup", "time", "nice", "ionice", "timeout", "stdbuf", "setsid", "taskset", "numactl", "xvfb-run"),
    *("mpirun", "mpiexec", "srun", "nsys", "gdb", "compute-sanitizer"),
}
MOST_STEPS = 8  # a #! line may name its own file

_PYTHON = re.compile(r"(?:python|pypy)[\d.]*[dmtw]?")
# What pip writes when the interpreter's path is too long for a #! line, or has a space in it.
_EXEC_LINE = re.compile(r"""\A#!/bin/sh\n'''exec' (.+) "\$0" "\$@"$""", re.MULTILINE)
_OWN_FOLDER = '"$(dirname -- "$(realpath -- "$0")")"'  # in that line, in an environment that can be moved


@dataclass(frozen=True, slots=True)
class Interpreter:
    path: str
    flags: list[str]  # those that change where it looks for packages
    variables: dict[str, str]
    folder: Path


def find_interpreter(command: list[str]) -> Interpreter | None:
    try:
        return _follow(command, dict(os.environ), Path.cwd(), MOST_STEPS)
    except (OSError, ValueError, getopt.GetoptError):
        return None


def _follow(command: list[str], variables: dict[str, str], folder: Path, steps: int) -> Interpreter | None:
    if not command or not steps:
        return None
    program, *arguments = command
    found = shutil.which(
        folder / program if "/" in program else program, path=variables.get("PATH", os.defpath)
    )
    if found is None:
        return None
    path = Path(found)
    if _PYTHON.fullmatch(path.name) or _PYTHON.fullmatch(path.resolve().name):
        return Interpreter(str(path), _path_flags(arguments), variables, folder)
    if path.name == "env":
        return _follow(*_after_env(arguments, variables, folder), steps - 1)
    if path.name in LAUNCHERS:
        starts = (at for at, word in enumerate(arguments) if shutil.which(word, path=variables.get("PATH")))
        return _follow(arguments[next(starts, len(arguments)) :], variables, folder, steps - 1)
    return _follow(_shebang(path), variables, folder, steps - 1)


def _after_env(
    arguments: list[str], variables: dict[str, str], folder: Path
) -> tuple[list[str], dict[str, str], Path]:
    if arguments[:1] == ["-S"]:  # which splits the next argument
        arguments = [*shlex.split("".join(arguments[1:2])), *arguments[2:]]
    options, rest = getopt.getopt(arguments, "iu:C:v", ["ignore-environment", "unset=", "chdir="])
    variables = dict(variables)
    for option, value in options:
        if option in ("-i", "--ignore-environment"):
            variables.clear()
        elif option in ("-u", "--unset"):
            variables.pop(value, None)
        elif option in ("-C", "--chdir"):
            folder /= value
    while rest and "=" in rest[0]:
        name, _, value = rest.pop(0).partition("=")
        variables[name] = value
    return rest, variables, folder


def _shebang(script: Path) -> list[str]:
    with script.open("rb") as file:
        head = os.fsdecode(file.read(4096))
    if line := _EXEC_LINE.match(head):
        return shlex.split(line[1].replace(_OWN_FOLDER, shlex.quote(str(script.resolve().parent))))
    return shlex.split(head[2:].partition("\n")[0]) if head.startswith("#!") else []


def _path_flags(arguments: list[str]) -> list[str]:
    """Python's own options end at the script, or at -c or -m."""
    flags = []
    words = iter(arguments)
    for word in words:
        if not (options := re.match(r"-(?P<plain>[bBdEiIOPqRsSuvx]*)(?P<valued>[cmWX]?)", word)):
            break
        flags += [f"-{letter}" for letter in options["plain"] if letter in "EIsS"]
        if options["valued"] in ("c", "m"):
            break
        if options["valued"] and options.end() == len(word):
            next(words, None)
    return flags
