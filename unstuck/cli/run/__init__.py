"""`unstuck run`: runs a command as if nothing stood between, and explains it if it fails.

What explains is imported only after a failure, so that a success costs next to nothing.
"""

import argparse
import errno
import os
import shutil
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from unstuck.cli.options import add_posting_options, parser_for
from unstuck.cli.run.process import Outcome, watch

CANNOT_RUN, NOT_FOUND = 126, 127
DESCRIPTION = """\
Run a command, with its output, signals and exit status passed through. If it
fails, read the versions in its Python and the GPU, say why it probably failed,
and list the forum's solved threads about it (after `unstuck login`)."""
EXAMPLES = """\
  unstuck run -- python train.py --epochs 3
  unstuck run -- torchrun --nproc-per-node 8 train.py
  unstuck run --ask -- python train.py          offer to post the failure
  unstuck run --ask --yes --tag ci -- pytest    post it unasked

The forum gets the lines around the error, the command and the versions, with
secrets and home folders removed. It stores nothing unless you post."""


def run(arguments: list[str]) -> NoReturn:
    options = _parse(arguments)
    try:
        outcome = watch(options.command)
    except OSError as error:
        _refuse(options.command[0], error)

    if outcome.has_failed:
        _explain(outcome, options)
    if outcome.signal == signal.SIGINT:
        # A shell leaves its loop or script only if the command really died of Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(outcome.status)  # an ordinary exit becomes 120 if standard error cannot be flushed


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = parser_for("run", DESCRIPTION, EXAMPLES, usage="%(prog)s [OPTION ...] -- COMMAND [ARGUMENT ...]")
    forum = parser.add_mutually_exclusive_group()
    forum.add_argument("--ask", action="store_true", help="on failure, show a question and offer to post it")
    forum.add_argument("--offline", action="store_true", help="send nothing to the forum")
    add_posting_options(parser)
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    options = parser.parse_args(arguments)
    if options.command[:1] == ["--"]:
        del options.command[0]
    if not options.command:
        parser.error("name a command, as in: unstuck run -- python train.py")
    if not options.ask and (options.yes or options.title or options.tags):
        parser.error("--yes, --title and --tag go with --ask")
    return options


def _refuse(program: str, error: OSError) -> NoReturn:
    is_absent = error.errno in (errno.ENOENT, errno.ENOTDIR) or not program
    reason = error.strerror
    if is_absent:
        reason = "the interpreter in its #! line is missing" if shutil.which(program) else "command not found"
    elif error.errno == errno.ENOEXEC:
        reason = "not a program for this machine, and it has no #! line"
    advice = f". Try: unstuck run -- python {program}" if program.endswith(".py") else ""
    print(f"unstuck run: {program}: {reason}{advice}", file=sys.stderr)
    raise SystemExit(NOT_FOUND if is_absent else CANNOT_RUN)


def _explain(outcome: Outcome, options: argparse.Namespace) -> None:
    """Nothing that happens here, a fault of our own included, may change the command's exit status."""
    with suppress(KeyboardInterrupt, OSError):
        try:
            from unstuck.cli.run.explaining import explain

            explain(outcome, options)
        except Exception as error:
            print(f"unstuck run: could not explain this failure: {error!r}", file=sys.stderr, flush=True)
