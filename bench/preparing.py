"""Fills the two forums. Whatever has been done already is skipped, so a run can be repeated or resumed."""

import shutil
import subprocess
from pathlib import Path

from bench.data import ADMIN, TIMES
from bench.forums import Forum
from bench.progress import say
from bench.sample import Sample, draw_sample
from unstuck.home import SetupError


def prepare_first(forum: Forum, file: Path | None) -> Sample:
    say(f"Starting a forum in {forum.home.path}")
    with forum.running():
        if file and _is_furnished(forum):
            raise SetupError("This forum has been filled already. Leave the file out, to measure it again.")
        if file:
            say(f"Importing {file}")
            forum.run("unstuck", "import", str(file))  # it names what it cannot read, and brings the rest
        if not count_threads(forum):
            raise SetupError("There are no threads to measure. Name a file that `unstuck import` can read.")
        forum.require("bench.data", "settle")
        if not _is_furnished(forum):
            say("Adding authors, votes, events and a long thread")
            forum.require("bench.data", "furnish")
        forum.require("bench.data", "recount")
        with forum.connect() as database:
            return draw_sample(database)


def prepare_tenfold(tenfold: Forum, first: Forum) -> None:
    """Both are stopped."""
    if not tenfold.home.path.exists():
        draft = tenfold.home.path.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        # Unlike shutil, this keeps the owner of PostgreSQL's files.
        subprocess.run(["cp", "-a", first.home.path, draft], check=True)
        draft.rename(tenfold.home.path)
    with tenfold.running():
        if not count_threads(tenfold):
            raise SetupError(
                "The second database is empty. Make it a copy of the first, once that is filled."
            )
        tenfold.require("bench.data", "settle")
        tenfold.require("bench.data", "furnish")
    say(f"Cloning to {TIMES} times the threads, unless that has been done")
    tenfold.require("bench.data", "clone")
    tenfold.require("bench.data", "recount")


def count_threads(forum: Forum) -> int:
    with forum.connect() as database:
        return int(next(database.execute("SELECT count(*) FROM forum_question"))[0])


def _is_furnished(forum: Forum) -> bool:
    with forum.connect() as database:
        return bool(database.execute("SELECT FROM forum_user WHERE username = %s", [ADMIN]).rowcount)
