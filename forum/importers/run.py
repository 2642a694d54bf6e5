"""One run of an import: has its records stored a batch at a time, and keeps count."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from django.db import DataError, IntegrityError

from forum.actions.importing import store_threads, taking_turns
from forum.actions.ledger import record
from forum.actions.linking import link_duplicates, restore_merges
from forum.importers.batches import batches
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
from forum.importers.summary import Summary
from forum.models import Event


@dataclass(kw_only=True)
class Run:
    context: Context
    dry: bool = False
    licence: str = ""  # for posts that state none
    on_problem: Callable[[Problem], None]
    on_thread: Callable[[Plan], None] = lambda plan: None
    summary: Summary = field(default_factory=Summary)
    _merges: dict[int, Merge] = field(default_factory=dict)  # they wait, since a target may come later
    _choices: dict[int, Key] = field(default_factory=dict)
    _imagined: set[int] = field(default_factory=set)  # hashes of the keys that a dry run would have stored

    def take(self, items: Iterable[Item]) -> None:
        try:
            for batch in batches(self._whole_threads_first(items)):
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
        for message in thread.messages():
            message.licence = message.licence or self.licence
        try:
            result = plan(thread, known)
        except Unreadable as reason:
            return Problem(thread.where, str(reason))
        if self.dry:
            result = self._imagine(thread, known, result)
        return result or Skipped("replies whose question is not here (import it too)", len(thread.answers))

    def _imagine(self, thread: Thread, known: Known, result: Plan | None) -> Plan | None:
        """Plan as if the earlier batches had been stored."""
        if hash(("thread", thread.key)) in self._imagined:
            result = result or plan(replace(thread, opening=Message(body="")), known)
            assert result
            result.is_new, result.accepted = False, None
        if result:
            posts = {hash(Key(post.source, post.source_id)): (post, text) for post, text in result.posts}
            result.posts = [each for key, each in posts.items() if key not in self._imagined]
            self._imagined.update([hash(("thread", thread.key)), *posts])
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
