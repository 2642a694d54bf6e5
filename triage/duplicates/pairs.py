"""Reads the queue: each undecided pair of threads once, with everything that speaks for it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

from forum.access import listed_questions
from forum.models import Question
from triage.duplicates import links
from triage.duplicates.links import Origin, Place
from triage.duplicates.rejections import rejections_among, threads_by_question
from triage.duplicates.summaries import Summary, summarise
from triage.models import Rejection, Resemblance, Suggestion
from triage.similar.versions import Difference


@dataclass
class Pair:
    threads: frozenset[int]
    suggestions: list[Suggestion] = field(default_factory=list)  # oldest first
    marked: Question | None = None  # the one that its source called a duplicate
    resemblance: Resemblance | None = None  # the closest, of those between their questions
    rejection: Rejection | None = None

    @property
    def is_marked(self) -> bool:
        return self.marked is not None

    @property
    def place(self) -> Place | None:
        """That of the first row to join the two threads."""
        if self.suggestions:
            return Place(Origin.MEMBER, 0.0, self.suggestions[0].pk)
        if self.marked:
            return Place(Origin.IMPORT, 0.0, self.marked.pk)
        if self.resemblance:
            return Place(Origin.TRIAGE, self.resemblance.score, self.resemblance.pk)
        return None


@dataclass(frozen=True)
class Proposal:
    """A pair with a direction."""

    pair: Pair
    duplicate: Summary
    target: Summary

    @property
    def differences(self) -> list[Difference]:
        return self.duplicate.differences_from(self.target)


def read_queue(*, after: Place | None = None, size: int) -> list[Proposal]:
    """Members' suggestions, then what an import's source marked, then the closest pairs."""
    pairs = list(islice(_waiting(after), size))
    summaries = summarise({thread_id for pair in pairs for thread_id in pair.threads})
    proposals = []
    for pair in pairs:
        target, duplicate = (summary for pk, summary in summaries.items() if pk in pair.threads)
        proposals.append(Proposal(pair, duplicate, target))
    return proposals


def propose(duplicate: Question, target: Question) -> Proposal:
    """Of any two threads, in the queue or not."""
    threads = frozenset([duplicate.pk, target.pk])
    summaries = summarise(threads)
    return Proposal(_read_pairs([threads])[threads], summaries[duplicate.pk], summaries[target.pk])


def _waiting(after: Place | None) -> Iterator[Pair]:
    for batch in links.batches_after(after):
        pairs = _read_pairs([link.threads for link in batch])
        listed = set(listed_questions().filter(pk__in=frozenset().union(*pairs)).values_list("pk", flat=True))
        for link in batch:
            pair = pairs[link.threads]
            if link.place == pair.place and link.threads <= listed and pair.rejection is None:
                yield pair


def _read_pairs(wanted: Collection[frozenset[int]]) -> dict[frozenset[int], Pair]:
    pairs = {threads: Pair(threads) for threads in wanted}
    thread_ids: frozenset[int] = frozenset().union(*wanted)
    thread_of = threads_by_question(thread_ids)

    def pair_of(*question_ids: int) -> Pair | None:
        return pairs.get(frozenset(thread_of[question_id] for question_id in question_ids))

    between = {"question__in": thread_of, "other__in": thread_of}
    for suggestion in links.suggestions().filter(**between).select_related("member").order_by("pk"):
        if pair := pair_of(suggestion.question_id, suggestion.other_id):
            pair.suggestions.append(suggestion)
    for marked in links.import_marks().filter(pk__in=thread_of, duplicate_of__in=thread_of).order_by("pk"):
        if marked.duplicate_of_id and (pair := pair_of(marked.pk, marked.duplicate_of_id)):
            pair.marked = pair.marked or marked
    for resemblance in links.resemblances().filter(**between).order_by("-score", "pk"):
        if pair := pair_of(resemblance.question_id, resemblance.other_id):
            pair.resemblance = pair.resemblance or resemblance
    for threads, rejection in rejections_among(thread_ids).items():
        if pair := pair_of(*threads):
            pair.rejection = rejection
    return pairs
