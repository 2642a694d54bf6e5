"""One run of an import: gathers records into batches, has them stored, and keeps count."""

import pickle
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from django.db import DataError, IntegrityError

from forum.actions.importing import store_threads, taking_turns
from forum.actions.ledger import record
from forum.actions.linking import link_duplicates, restore_merges
from forum.importers.context import Context
from forum.importers.matching import Known
from forum.importers.planning import Plan, plan
from forum.importers.records import (
    OTHER_TAGS,
    Item,
    Key,
    Merge,
    Message,
    Problem,
    Skipped,
    Thread,
    Unchanged,
    Unreadable,
)
from forum.models import Event

# A batch is one transaction, and the most that an interruption can undo.
BATCH_THREADS = 100
BATCH_CHARACTERS = 2_000_000
BATCH_SECONDS = 5


@dataclass
class Summary:
    new: int = 0
    updated: int = 0
    unchanged: int = 0
    answers: int = 0
    comments: int = 0
    redacted: int = 0
    linked: int = 0
    problems: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def count(self, plan: Plan) -> None:
        if plan.is_new:
            self.new += 1
        elif plan.changes_thread:
            self.updated += 1
        else:
            self.unchanged += 1
        self.answers += sum(post.is_answer for post, _ in plan.posts)
        self.comments += sum(post.is_comment for post, _ in plan.posts)
        self.redacted += sum(bool(post.redactions) for post, _ in plan.posts)


@dataclass(kw_only=True)
class Run:
    context: Context
    dry: bool = False
    on_problem: Callable[[Problem], None]
    on_thread: Callable[[Plan], None] = lambda plan: None
    summary: Summary = field(default_factory=Summary)
    _merges: dict[int, Merge] = field(default_factory=dict)  # they wait, since a target may come later
    _choices: dict[int, Key] = field(default_factory=dict)
    _imagined: set[int] = field(default_factory=set)  # hashes of the keys that a dry run would have stored

    def take(self, items: Iterable[Item]) -> None:
        try:
            for batch in _batches(self._whole_threads_first(items)):
                self._store(batch)
        finally:
            self._finish()

    def _whole_threads_first(self, items: Iterable[Item]) -> Iterator[Thread]:
        """Fragments wait on disk, since their thread may be in a later file."""
        with tempfile.TemporaryFile(dir=self.context.scratch) as fragments:
            waiting = 0
            for item in items:
                if isinstance(item, Problem):
                    self._report(item)
                elif isinstance(item, Skipped):
                    self.summary.skipped[item.what] += item.count
                elif isinstance(item, Unchanged):
                    self.summary.unchanged += 1
                elif item.is_fragment:
                    pickle.dump(item, fragments)
                    waiting += 1
                elif self.context.wanted(item.tags):
                    yield item
                else:
                    self.summary.skipped[OTHER_TAGS] += 1
            for openings in (True, False):
                fragments.seek(0)
                for _ in range(waiting):
                    fragment: Thread = pickle.load(fragments)
                    if bool(fragment.opening) == openings and (not openings or self.context.wanted([])):
                        yield fragment

    def _store(self, batch: list[Thread]) -> None:
        try:
            with nullcontext() if self.dry else taking_turns():
                known = Known(batch)
                outcomes = [self._plan(thread, known) for thread in batch]
                if not self.dry:
                    store_threads(plans=[each for each in outcomes if isinstance(each, Plan)])
        except (DataError, IntegrityError) as error:
            if len(batch) == 1:
                self._report(Problem(batch[0].where, f"it cannot be stored: {str(error).splitlines()[0]}"))
            else:
                for thread in batch:
                    self._store([thread])
            return
        for outcome in outcomes:
            if isinstance(outcome, Plan):
                self._note(outcome)
            elif isinstance(outcome, Problem):
                self._report(outcome)
            else:
                self.summary.skipped[outcome.what] += outcome.count

    def _note(self, plan: Plan) -> None:
        self.summary.count(plan)
        if plan.thread.merge and not plan.question.merged_into_id:
            self._merges[plan.question.pk] = plan.thread.merge
        if plan.thread.merged_choice and not plan.question.merged_choice_id:
            self._choices[plan.question.pk] = plan.thread.merged_choice
        self.on_thread(plan)

    def _plan(self, thread: Thread, known: Known) -> Plan | Problem | Skipped:
        try:
            result = plan(thread, known)
        except Unreadable as reason:
            return Problem(thread.where, str(reason))
        if self.dry:
            result = self._imagine(thread, known, result)
        return result or Skipped("replies whose question is not here", len(thread.answers))

    def _imagine(self, thread: Thread, known: Known, result: Plan | None) -> Plan | None:
        """Plan as if the earlier batches had been stored."""
        if hash(thread.key) in self._imagined:
            result = result or plan(replace(thread, opening=Message(body="")), known)
            assert result
            result.is_new, result.accepted = False, None
        if result:
            posts = {hash(Key(post.source, post.source_id)): (post, text) for post, text in result.posts}
            result.posts = [each for key, each in posts.items() if key not in self._imagined]
            self._imagined.update(posts)
        return result

    def _report(self, problem: Problem) -> None:
        self.summary.problems += 1
        self.on_problem(problem)

    def _finish(self) -> None:
        if self.dry:
            return
        summary = self.summary
        summary.linked = link_duplicates()
        restore_merges(merges=self._merges, choices=self._choices)
        if summary.new or summary.updated:
            record(
                Event.Kind.IMPORTED,
                actor=None,
                threads=summary.new,
                updated=summary.updated,
                answers=summary.answers,
                comments=summary.comments,
            )


def _batches(threads: Iterable[Thread]) -> Iterator[list[Thread]]:
    """No batch holds an id twice, since a thread is matched against what was stored before its batch."""
    batch: dict[str, Thread] = {}
    characters, started = 0, time.monotonic()
    for thread in threads:
        earlier = batch.get(thread.key.id)
        if earlier and earlier.key == thread.key and thread.opening is None:
            earlier.answers.extend(thread.answers)
        else:
            is_full = len(batch) >= BATCH_THREADS or characters >= BATCH_CHARACTERS
            if batch and (earlier or is_full or time.monotonic() - started > BATCH_SECONDS):
                yield list(batch.values())
                batch, characters, started = {}, 0, time.monotonic()
            batch[thread.key.id] = thread
        characters += sum(len(message.body) for message in thread.messages())
    if batch:
        yield list(batch.values())
