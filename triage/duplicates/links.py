"""The three kinds of row that put a pair in the queue, read in the queue's order."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, Self

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Now

from forum.models import Question
from triage.duplicates.rejections import thread_at
from triage.models import Rejection, Resemblance, Suggestion

BATCH = 40


class Origin(IntEnum):
    MEMBER = 1
    IMPORT = 2
    TRIAGE = 3


@dataclass(frozen=True)
class Place:
    """Where a row stands in the queue. As text, it is the key that a page starts after."""

    origin: Origin
    score: float  # people give none, so their rows go by age
    row: int

    def __str__(self) -> str:
        return f"{self.origin.value}_{self.score!r}_{self.row}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError."""
        origin, score, row = text.split("_")
        if not math.isfinite(float(score)):
            raise ValueError(text)
        return cls(Origin(int(origin)), float(score), int(row))


class Link(NamedTuple):
    place: Place
    threads: frozenset[int]


def suggestions() -> QuerySet[Suggestion]:
    """A suspended member's are left out, so that clearing a spammer clears the queue too."""
    standing = Suggestion.objects.exclude(member__suspended_until__gt=Now())
    standing = standing.exclude(member__owner__suspended_until__gt=Now())
    return standing.filter(question__deleted_at=None, other__deleted_at=None)


def import_marks() -> QuerySet[Question]:
    return Question.objects.filter(deleted_at=None, duplicate_of__isnull=False, duplicate_of__deleted_at=None)


def resemblances() -> QuerySet[Resemblance]:
    """Each pair once, as the `closest_pairs` index has it."""
    return Resemblance.objects.filter(
        question__gt=F("other"), question__deleted_at=None, other__deleted_at=None
    )


def batches_after(start: Place | None) -> Iterator[list[Link]]:
    for origin in Origin:
        if start and origin < start.origin:
            continue
        after = start if start and start.origin == origin else None
        while batch := _batch(origin, after):
            yield batch
            if len(batch) < BATCH:
                break
            after = batch[-1].place


def _batch(origin: Origin, after: Place | None) -> list[Link]:
    rows = _undecided(origin)
    if after:
        rows = rows.filter(Q(rank__lt=after.score) | Q(pk__gt=after.row), rank__lte=after.score)
    found = rows.order_by("-rank", "pk").values_list("rank", "pk", "one", "two")[:BATCH]
    return [Link(Place(origin, score, row), frozenset(threads)) for score, row, *threads in found]


def _undecided(origin: Origin) -> QuerySet[Any]:
    """Decided rows pile up at the head of the queue, so it is the database that passes over them."""
    rows: QuerySet[Any]
    if origin == Origin.MEMBER:
        rows = suggestions().annotate(rank=Value(0.0), one=thread_at("question__"), two=thread_at("other__"))
    elif origin == Origin.IMPORT:
        rows = import_marks().annotate(rank=Value(0.0), one=thread_at(""), two=thread_at("duplicate_of__"))
    else:
        rows = resemblances().annotate(rank=F("score"), one=thread_at("question__"), two=thread_at("other__"))
    rejected = Rejection.objects.alias(thread=thread_at("other__")).filter(thread=OuterRef("two"))
    return rows.exclude(one=F("two")).filter(
        # Two conditions: joined by OR, they could use no index.
        ~Exists(rejected.filter(question=OuterRef("one"))),
        ~Exists(rejected.filter(question__merged_root=OuterRef("one"))),
    )
