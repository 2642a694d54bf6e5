"""Shows a question exactly as it would be posted, and posts it after a yes."""

import os
import sys
import termios
import time
from contextlib import suppress
from dataclasses import asdict

from unstuck.cli.client import ForumError, call
from unstuck.cli.credentials import Login, require_login
from unstuck.cli.drafts import Draft, edit
from unstuck.cli.privacy import Scrubber
from unstuck.cli.screen import BOLD, DIM, YELLOW, Screen, one_line, tell
from unstuck.home import SetupError

PAUSE = 1  # second, before the one retry


def offer(draft: Draft, scrubber: Scrubber, *, yes: bool) -> str:
    """Returns the new question's address. Whatever else happens, the text is kept."""
    try:
        while True:
            _preview(draft, scrubber)
            login = require_login(to_post=True)
            answer = "y" if yes else _ask(f"Post this to {login.url}? [y]es, [e]dit, [N]o: ")
            if answer in ("y", "yes"):
                return _post(login, draft)
            if answer not in ("e", "edit"):
                raise SetupError("Not posted.")
            edited = Draft.of(edit(draft.text), scrubber, tags=draft.tags)
            if not edited.body:
                raise SetupError("Not posted, since the edited text is empty.")
            draft = edited
    except SetupError as error:
        raise SetupError(f"{error}\n{draft.keep()}") from error
    except KeyboardInterrupt:
        tell(f"\n{draft.keep()}")
        raise


def can_ask() -> bool:
    """Standard error must be a terminal, or the person would agree to a text that they have not seen."""
    if not sys.stderr.isatty():
        return False
    with suppress(OSError):  # raised by a terminal that does not control this process
        return os.tcgetpgrp(sys.stderr.fileno()) == os.getpgrp()  # a background job would be stopped
    return True


def _preview(draft: Draft, scrubber: Scrubber) -> None:
    screen = Screen(sys.stderr)
    heading = [screen.paint("----- The question, exactly as it would be posted -----", DIM)]
    heading.append(screen.paint(f"Title: {draft.title}", BOLD))
    if draft.tags:
        heading.append(screen.paint(f"Tags: {', '.join(draft.tags)}"))
    end = screen.paint("----- End of the question -----", DIM)
    screen.show("\n".join(heading), f"{screen.paint(draft.body)}\n{end}")
    for kind in scrubber.kinds:
        tell(f"A secret was removed ({kind.name}).", YELLOW)


def _ask(question: str) -> str:
    if not can_ask():
        raise SetupError("Not posted, since there is no terminal to ask on. --yes posts without asking.")
    terminal = sys.stderr.fileno()  # standard input may be a pipe
    try:
        termios.tcflush(terminal, termios.TCIFLUSH)  # keys pressed before the preview are no answer
        print(question, end="", file=sys.stderr, flush=True)
        answer = os.read(terminal, 1024).decode(errors="replace")
    except (OSError, termios.error) as error:
        raise SetupError(
            "Not posted, since the terminal cannot be read. --yes posts without asking."
        ) from error
    if not answer.endswith("\n"):  # Ctrl-D leaves the cursor after the question
        tell("")
    return answer.strip().lower()


def _post(login: Login, draft: Draft) -> str:
    def send() -> str:
        key = draft.digest
        return call(
            login, "questions/", asdict(draft), read=lambda made: one_line(made["url"]), idempotency_key=key
        )

    try:
        return send()
    except ForumError as error:
        if not error.may_pass:
            raise
    time.sleep(PAUSE)
    return send()
