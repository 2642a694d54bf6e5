"""`unstuck search`: the forum's search box, in a terminal."""

import argparse
import json
import signal
import sys
from typing import Any

from forum import limits
from pastes.files import UnreadableFile
from unstuck.cli.client import call
from unstuck.cli.credentials import require_login
from unstuck.cli.inputs import STANDARD_INPUT, input_name, is_typing, read_input
from unstuck.cli.options import parser_for
from unstuck.cli.output import as_displayed
from unstuck.cli.privacy import Scrubber
from unstuck.cli.screen import Screen, tell
from unstuck.cli.threads import Thread
from unstuck.home import SetupError

MOST_RESULTS = 50
NOTHING_FOUND, FAILED = 1, 2
DESCRIPTION = """\
Search the forum by words, or pipe in an error to find threads like it. Secrets
and home folders are removed first. As with grep, the exit status is 1 if
nothing is found, and 2 if the search failed."""
EXAMPLES = """\
  unstuck search dataloader hangs --solved
  unstuck search '"cannot be multiplied"' tag:pytorch 'torch>=2.1'
  python train.py 2>&1 | unstuck search --solved
  unstuck search --json nccl timeout | jq -r '.results[].thread.url'

Among words, filters can be typed as in the search box: tag:NAME, is:solved,
is:open, type:KeyError, framework:jax, 'torch>=2.1'."""


def search(arguments: list[str]) -> None:
    try:
        is_found = _show_results(arguments)
    except SetupError as error:
        tell(str(error))
        sys.exit(FAILED)
    if not is_found:
        tell("Nothing found. Try fewer words or filters, or post it with `unstuck ask`.")
        sys.exit(NOTHING_FOUND)


def _show_results(arguments: list[str]) -> bool:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    login = require_login()
    filters = {
        "tag": " ".join(options.tag),
        "type": options.type,
        "framework": options.framework,
        "version": " ".join(options.version),
    }
    text = _text(options.words)
    if not text and not any(filters.values()) and options.solved is None:
        parser.error("give some words, or pipe in an error")

    query = {"q": text, "solved": options.solved, "limit": options.limit, **filters}
    reply, threads = call(login, "search/", query, read=lambda reply: (reply, _threads(reply)))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends it quietly
    screen = Screen(sys.stdout)
    if options.json:
        screen.show(json.dumps(reply))
    elif threads:
        screen.show(*(thread.describe(screen) for thread in threads))
    if not options.json and reply.get("truncated"):
        tell("\nSo many threads hold these words that older ones were passed over. Add a word or a filter.")
    if not options.json and reply.get("next"):
        tell(f"\nThese are the best {len(threads)}. Add a filter, or raise --limit.")
    return bool(threads)


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("search", DESCRIPTION, EXAMPLES, usage="%(prog)s [OPTION ...] [WORD ...]")
    parser.add_argument("words", nargs="*", metavar="WORD", help="standard input if there is none, or for -")
    state = parser.add_mutually_exclusive_group()
    state.add_argument("--solved", action="store_const", const=True, help="only solved threads")
    state.add_argument("--open", action="store_const", const=False, dest="solved", help="only open threads")
    parser.add_argument("--tag", action="append", default=[], help="only with this tag; may be repeated")
    parser.add_argument("--type", default="", metavar="CLASS", help="only this class of error, as KeyError")
    parser.add_argument("--framework", default="", metavar="NAME", help="only about this framework")
    parser.add_argument("--version", action="append", default=[], metavar="RANGE", help="as in 'torch>=2.1'")
    parser.add_argument("--limit", type=_limit, default=10, metavar="N", help="how many (default: 10)")
    parser.add_argument("--json", action="store_true", help="print the API's reply")
    return parser


def _limit(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= MOST_RESULTS:
        raise argparse.ArgumentTypeError(f"give a number from 1 to {MOST_RESULTS}")
    return int(text)


def _text(words: list[str]) -> str:
    text = " ".join(words)
    if text == STANDARD_INPUT or not (words or is_typing()):
        try:
            text = as_displayed(read_input(STANDARD_INPUT))
        except UnreadableFile as error:
            raise SetupError(f"{input_name(STANDARD_INPUT)}: {error}") from error
    return Scrubber().scrub(text).strip()[-limits.BODY :]  # a log's error is at its end


def _threads(reply: Any) -> list[Thread]:
    return [
        Thread.from_match(each["thread"], line=each["line"], tags=each["tags"]) for each in reply["results"]
    ]
