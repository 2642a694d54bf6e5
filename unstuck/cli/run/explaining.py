"""What `unstuck run` prints after a failure. All of it goes to standard error."""

import argparse
import sys
from typing import Any

from unstuck.cli.client import call
from unstuck.cli.credentials import find_login
from unstuck.cli.diagnosis import describe
from unstuck.cli.drafts import Draft
from unstuck.cli.posting import offer
from unstuck.cli.privacy import Scrubber
from unstuck.cli.run.failure import Failure
from unstuck.cli.run.process import Outcome
from unstuck.cli.screen import BOLD, DIM, YELLOW, Screen, tell
from unstuck.cli.threads import INDENT, Thread
from unstuck.home import SetupError

LOOKUP_SECONDS = 3
MOST_THREADS = 3


def explain(outcome: Outcome, options: argparse.Namespace) -> None:
    screen, scrubber = Screen(sys.stderr), Scrubber(outcome.command)
    failure = Failure.of(outcome, scrubber)
    if failure.error and failure.error.type == "KeyboardInterrupt":
        return
    draft = Draft.of(
        failure.question(), scrubber, title=options.title or failure.title, tags=tuple(options.tags)
    )

    diagnosis = failure.diagnose()
    if failure.error or diagnosis.causes:
        screen.show(
            "\n" + screen.wrap(f"unstuck: the command {failure.ending}.", BOLD), *describe(diagnosis, screen)
        )
        if not options.offline:
            _look_up(draft, screen, is_asking=options.ask)
    else:
        tell(f"unstuck: the command {failure.ending}, and no error was found in its output.", DIM)
    for kind in scrubber.kinds:
        tell(
            f"\nThe command or its output holds a secret ({kind.name}). If others can read it: {kind.advice}",
            YELLOW,
        )
    if options.ask:
        tell("")
        try:
            tell(f"Posted: {offer(draft, scrubber, yes=options.yes)}", BOLD)
        except SetupError as error:
            screen.show(screen.paint(str(error)))


def _look_up(draft: Draft, screen: Screen, *, is_asking: bool) -> None:
    try:
        login = find_login()
        if login is None:
            tell("\nAfter `unstuck login URL`, your forum's solved threads are listed here too.", DIM)
            return
        query = {"title": draft.title, "body": draft.body, "solved": True, "limit": MOST_THREADS}
        threads = call(login, "triage/", query, read=_close_threads, seconds=LOOKUP_SECONDS)
    except SetupError as error:
        tell(f"\nNo threads were looked up. {error}", YELLOW)
        return
    if threads:
        first, *others = (thread.describe(screen, indent=INDENT) for thread in threads)
        screen.show(f"\n{screen.paint('Solved on the forum', BOLD)}\n{first}", *others)
    else:
        advice = "" if is_asking else " `unstuck run --ask` offers to post it."
        tell(f"\nNo solved thread on {login.url} is close to this.{advice}")


def _close_threads(report: Any) -> list[Thread]:
    return [thread for thread in map(Thread.from_match, report["similar"]) if thread.is_close]
