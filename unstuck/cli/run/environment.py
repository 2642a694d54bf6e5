"""The environment that a failed command really had, as lines for a post."""

import ast
import os
import platform
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pastes import Error
from unstuck.cli.run.interpreter import Interpreter, find_interpreter
from unstuck.cli.run.packages import describe_packages

PATIENCE = 5  # seconds for each program that is asked
ELSEWHERE = {"ssh", "docker", "podman", "kubectl"}  # this machine says nothing about what these run
SETTINGS = ("CUDA_VISIBLE_DEVICES", "PYTORCH_CUDA_ALLOC_CONF", "KERAS_BACKEND", "JAX_PLATFORMS")

# It imports only what is built in, since a user's `json.py` or `platform.py` could shadow anything else.
_PROBE = "import sys; print('\\nunstuck-probe ' + ascii((sys.version.split()[0], sys.path)))"
_PROBED = re.compile(r"^unstuck-probe (.+)", re.MULTILINE)
_SITE_PACKAGES = re.compile(r"/.*/(?:site|dist)-packages(?=/)")


def describe_environment(command: list[str], error: Error | None) -> str:
    if Path(command[0]).name in ELSEWHERE:
        return ""
    interpreter = find_interpreter(command)
    with ThreadPoolExecutor() as pool:
        gpus = pool.submit(_gpus)
        version, folders = _probe(interpreter) if interpreter else ("", [])
    frames = error.frames if error else ()
    named = [Path(found[0]) for frame in frames if (found := _SITE_PACKAGES.match(frame.file))]
    if named and not {each.resolve() for each in named} & {each.resolve() for each in folders}:
        # A shell script, `uv run` or a subprocess chose the Python, and only the traceback shows which.
        version, folders = "", named

    variables = interpreter.variables if interpreter else os.environ
    lines = [f"Python version: {version}"] if version else []
    lines += [f"OS: {_system()}", *gpus.result()]
    lines += [f"{name}={variables[name]}" for name in SETTINGS if name in variables]
    lines += describe_packages(folders, also={frame.package for frame in frames if frame.package})
    return "\n".join(lines)


def _probe(interpreter: Interpreter) -> tuple[str, list[Path]]:
    """Its version, and where it looks for packages."""
    command = [interpreter.path, *interpreter.flags, "-B", "-c", _PROBE]
    if found := _PROBED.search(_output_of(command, interpreter.variables, interpreter.folder)):
        version, folders = ast.literal_eval(found[1])
        return version, [interpreter.folder / folder for folder in folders if folder]
    return "", []


def _gpus() -> list[str]:
    output = _output_of(
        ["nvidia-smi", "--query-gpu=name,memory.total,driver_version", "--format=csv,noheader"]
    )
    rows = [row for line in output.splitlines() if len(row := tuple(line.rsplit(", ", 2))) == 3]
    if not rows:  # its complaint, such as a mismatch of driver and library, is worth as much
        return [f"nvidia-smi says: {line}" for line in output.strip().splitlines()[:1]]
    cards = [f"GPU: {name} ({count} x {memory})" for (name, memory, _), count in Counter(rows).items()]
    return [*cards, f"Nvidia driver version: {rows[0][2]}"]


def _system() -> str:
    name = f"macOS {platform.mac_ver()[0]}" if platform.system() == "Darwin" else platform.system()
    with suppress(OSError):
        name += f", {platform.freedesktop_os_release()['PRETTY_NAME']}"
    return f"{name}, {platform.machine()}"


def _output_of(
    command: list[str], variables: dict[str, str] | None = None, folder: Path | None = None
) -> str:
    """Empty if it cannot run or hangs. A killed nvidia-smi may never end, so none is awaited."""
    nowhere = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            command, stdin=nowhere, stdout=subprocess.PIPE, stderr=nowhere, env=variables, cwd=folder
        )
    except OSError:
        return ""
    try:
        return process.communicate(timeout=PATIENCE)[0].decode(errors="replace")
    except subprocess.TimeoutExpired:
        process.kill()
        return ""
