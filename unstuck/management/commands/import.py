# ruff: noqa: N999 (a command is named by its module)
import os
import shutil
import signal
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from forum.importers import inputs
from forum.importers.context import Context
from forum.importers.fields import is_web_address
from forum.importers.matching import held
from forum.importers.naming import tag_names
from forum.importers.planning import Plan
from forum.importers.run import Run
from forum.importers.scratch import scratch_folder
from forum.importers.summary import Summary
from pastes.secrets import redact
from triage import backlog
from unstuck.cli.screen import inert
from unstuck.home import Home

NICENESS = 10  # the site comes first
INTERRUPTED = 130
WITH_TOTAL = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
WITHOUT_TOTAL = "{desc}: {elapsed}{postfix}"


class Command(BaseCommand):
    help = (
        "Import threads from JSON Lines, a Stack Exchange dump, Discourse, GitHub issues or text files, "
        "and wait until they can be found. Running it again adds only what is new."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="+", metavar="PATH_OR_URL", help="- reads standard input")
        parser.add_argument("--dry-run", action="store_true", help="read and count, but store nothing")
        parser.add_argument(
            "--tags",
            type=tags,
            action="extend",
            default=[],
            help="only threads that have one of these tags, with commas between",
        )
        parser.add_argument("--site", type=site, help="the site that the files are from, if they do not say")
        parser.add_argument("--licence", "--license", help="the licence to show on posts that state none")

    def handle(self, *, dry_run: bool, verbosity: int, **options: Any) -> None:
        if self._called_from_command_line:  # type: ignore[attr-defined]
            os.nice(NICENESS)
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.verbosity = verbosity
        self.doing = ""
        self.threads = 0
        try:
            summary = self.load(dry=dry_run, **options)
            if not dry_run:
                self.wait_for_triage()
        except KeyboardInterrupt:
            message = "Stopped. Run the same command again to go on; nothing comes in twice."
            raise CommandError(message, returncode=INTERRUPTED) from None
        if summary.problems:
            raise CommandError(f"{counted(summary.problems, 'problem')}, listed above.")

    def load(
        self, *, names: list[str], dry: bool, tags: list[str], site: str | None, licence: str | None, **_: Any
    ) -> Summary:
        with scratch_folder(Home.locate().path / "imports") as scratch:
            context = Context(
                scratch=scratch,
                site=site or "",
                held=held,
                progress=self.show_progress,
                tell=self.warn,
                wanted=lambda labels: not tags or not set(tags).isdisjoint(tag_names(labels)),
            )
            run = Run(
                context=context,
                dry=dry,
                licence=licence or "",
                on_problem=self.warn,
                on_thread=self.show_thread,
            )
            try:
                with self.new_bar(
                    desc="Starting", bar_format=WITHOUT_TOTAL, miniters=0, smoothing=0
                ) as self.bar:
                    run.take(inputs.read(names, context))
            finally:
                self.stdout.write("\n".join(describe(run.summary, dry=dry)))
        return run.summary

    def wait_for_triage(self) -> None:
        size = backlog.size()
        with self.new_bar(desc="Triaging and indexing", total=size, unit=" posts") as bar:
            for done in backlog.work_off():
                bar.update(done)
        if size and (failed := backlog.failures()):
            posts = counted(failed, "post")
            self.stdout.write(f"All of it is searchable. Triage has failed on {posts}: see the log.")
        elif size:
            self.stdout.write("All of it is triaged and searchable.")

    def new_bar(self, **options: Any) -> "tqdm[Any]":
        # tqdm shows nothing in a terminal that gives no size, as a container's may not.
        columns, rows = shutil.get_terminal_size()
        return tqdm(disable=not self.verbosity or None, leave=False, ncols=columns - 1, nrows=rows, **options)

    def show_progress(self, doing: str, fraction: float | None) -> None:
        if doing != self.doing:
            self.doing = doing
            self.bar.bar_format = WITHOUT_TOTAL if fraction is None else WITH_TOTAL
            self.bar.set_description_str(printable(doing), refresh=False)
            self.bar.reset(total=1)
        self.bar.update((fraction or 0) - self.bar.n)

    def show_thread(self, plan: Plan) -> None:
        self.threads += 1
        self.bar.set_postfix_str(counted(self.threads, "thread"), refresh=False)
        if self.verbosity > 1:
            thread = plan.thread
            created = thread.opening and thread.opening.created
            facts = [
                "new" if plan.is_new else "updated" if plan.changes_thread else "unchanged",
                thread.key.id,
                f"{created:%Y-%m-%d %H:%M}" if created else "undated",
                f"[{' '.join(tag_names(thread.tags))}]",
                counted(len(plan.posts), "post") + (", solved" if plan.accepted or thread.completed else ""),
                plan.question.title or thread.title or thread.where,
            ]
            with tqdm.external_write_mode():
                self.stdout.write(printable("  ".join(facts)))

    def warn(self, problem: object) -> None:
        with tqdm.external_write_mode():
            self.stderr.write(printable(str(problem)))


def describe(summary: Summary, *, dry: bool) -> Iterator[str]:
    threads, answers = counted(summary.new, "thread"), counted(summary.answers, "answer")
    comments = counted(summary.comments, "comment")
    yield f"{'Would import' if dry else 'Imported'} {threads}, {answers} and {comments}."
    details = {
        "Threads that were here already": summary.updated + summary.unchanged,
        "Of those, with something new": summary.updated,
        "Duplicates linked to their original": summary.linked,
        "Posts that had a secret taken out": summary.redacted,
        **{f"Left out, {what}": count for what, count in summary.skipped.items()},
    }
    yield from (f"  {label}: {count:,}" for label, count in details.items() if count)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def printable(text: str) -> str:
    return inert(redact(text).text).replace("\n", " ")


def tags(text: str) -> list[str]:
    if not (names := tag_names(text.split(","))):
        raise ArgumentTypeError("name at least one tag")
    return names


def site(text: str) -> str:
    address = text if "://" in text else f"https://{text}"
    if not is_web_address(address):
        raise ArgumentTypeError("give an address such as https://forum.example.org")
    return address.rstrip("/")
