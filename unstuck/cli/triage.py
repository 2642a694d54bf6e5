"""`unstuck triage`: the engine alone, with no Django, database or network."""

import json
import signal
import sys

from pastes.files import UnreadableFile
from pastes.secrets import redact
from triage.causes import CatalogueError
from triage.engine import diagnose_once
from unstuck.cli.diagnosis import describe, describe_missing
from unstuck.cli.inputs import STANDARD_INPUT, input_name, is_typing, read_input
from unstuck.cli.options import parser_for
from unstuck.cli.screen import BOLD, DIM, YELLOW, Screen, tell
from unstuck.home import SetupError

DESCRIPTION = """\
Diagnose a traceback, log, notebook or whole post: the error, why it probably
happened, and how to fix it. It needs no forum, and nothing leaves this machine."""
EXAMPLES = """\
  python train.py 2>&1 | unstuck triage
  unstuck triage slurm-4411.out notebook.ipynb
  unstuck triage --json error.log | jq -r '.causes[0].fix'

`unstuck run -- python train.py` also reads your versions and GPU."""


def triage(arguments: list[str]) -> None:
    parser = parser_for("triage", DESCRIPTION, EXAMPLES)
    parser.add_argument("files", nargs="*", metavar="FILE", help="standard input if none is named, or for -")
    parser.add_argument("--json", action="store_true", help="print one report a line, in the files' order")
    options = parser.parse_intermixed_args(arguments)
    if not options.files and is_typing():
        tell("Paste the error, then press Ctrl-D on a line of its own.")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends it quietly

    names = options.files or [STANDARD_INPUT]
    worked = [_triage_file(name, as_json=options.json, with_name=len(names) > 1) for name in names]
    if not all(worked):
        raise SystemExit(1)


def _triage_file(name: str, *, as_json: bool, with_name: bool) -> bool:
    screen = Screen(sys.stdout)
    try:
        safe = redact(read_input(name))
    except UnreadableFile as error:
        tell(f"{input_name(name)}: {error}")
        if as_json:
            screen.show(json.dumps({"unreadable": str(error)}))  # keeps one line for each file
        return False

    for kind in safe.kinds:
        tell(f"{input_name(name)} holds a secret ({kind.name}). {kind.advice}", YELLOW)
    try:
        diagnosis = diagnose_once(safe.text)
    except CatalogueError as error:
        raise SetupError(str(error)) from error
    if as_json:
        screen.show(json.dumps(diagnosis.as_report()))
        return True
    sections = [*describe(diagnosis, screen), *describe_missing(diagnosis.reading, screen)]
    if with_name:
        sections = [screen.paint(f"== {input_name(name)} ==", BOLD), *sections[:-1], f"{sections[-1]}\n"]
    screen.show(*sections)
    if name == STANDARD_INPUT and not is_typing() and not diagnosis.reading.error and not diagnosis.causes:
        tell("\nA pipe leaves out standard error, where errors go. Use: COMMAND 2>&1 | unstuck triage", DIM)
    return True
