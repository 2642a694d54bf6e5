"""Keeps each thread's close matches, so that its page and the duplicate queue need no search."""

from functools import cached_property

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet, Window
from django.db.models.functions import Coalesce, RowNumber

from forum.merges import questions_of
from forum.models import Question
from forum.models.questions import SOLVED
from forum.prepared import prepared
from triage.models import IndexEntry, Resemblance
from triage.similar.candidates import is_solved
from triage.similar.index import BULKY, Embedding, lock_resemblances
from triage.similar.matches import Hit, Match, read_matches
from triage.similar.profile import Profile, stored_profile
from triage.similar.ranking import Search

KEPT = 6  # of the solved threads, and of the open ones
READ = 8


class ThreadSearch(Search):
    """Threads like a stored question. It finds none until that is indexed."""

    def __init__(self, question: Question, entry: IndexEntry | None) -> None:
        super().__init__(stored_profile(entry) if entry else Profile(), excluding=question.thread_id)
        self._question = question
        self._entry = entry

    def close_matches(self) -> list[Match]:
        if self._entry is None or not self._entry.is_compared:
            return super().close_matches()
        return read_matches(
            [
                Hit(question_id, thread_id, score, score, strength, reasons)
                for question_id, thread_id, score, strength, reasons in _stored_pairs(self._question.pk)
            ]
        )

    @cached_property
    def _embedding(self) -> Embedding:
        """Its own, which saves running the model."""
        if self._entry is None or self._entry.vector is None:
            return Embedding()
        return Embedding(np.array(self._entry.vector, dtype=np.float32), self._entry.embedded_with)


def uncompared() -> QuerySet[IndexEntry, int]:
    return IndexEntry.objects.filter(is_compared=False).order_by("-pk").values_list("pk", flat=True)


def compare(question_id: int) -> None:
    """Stores pairs both ways, so an old thread gains its link to a newer one. Takes no thread's lock."""
    waiting = IndexEntry.objects.filter(pk=question_id, is_compared=False)
    entry = waiting.select_related("question").defer(*BULKY).first()
    if entry is None:
        return
    question = entry.question
    hits = ThreadSearch(question, entry).hits
    close = _worth_keeping([hit for hit in hits if hit.is_close], question)
    pairs = [
        Resemblance(
            question_id=one, other_id=other, score=_score(hit), strength=hit.strength, reasons=hit.reasons
        )
        for hit in close
        for one, other in ((question_id, hit.question_id), (hit.question_id, question_id))
    ]
    with transaction.atomic():
        lock_resemblances()
        if waiting.filter(written_at=entry.written_at).update(is_compared=True):
            Resemblance.objects.bulk_create(
                pairs,
                update_conflicts=True,
                unique_fields=["question", "other"],
                update_fields=["score", "strength", "reasons"],
            )


@prepared
def _stored_pairs(question_id: int) -> QuerySet[Resemblance, tuple[int, int, float, str, list[str]]]:
    """The closest few solved threads and open ones, through its merged questions too."""
    family = questions_of(question_id).filter(Q(pk=question_id) | Q(deleted_at=None))
    pairs = Resemblance.objects.filter(
        question__in=family, other__deleted_at=None, other__merged_root__deleted_at=None
    )
    pairs = pairs.annotate(thread=Coalesce("other__merged_root", "other")).exclude(thread=question_id)
    place = Window(RowNumber(), partition_by=is_solved("other__"), order_by=["-score", "-other"])
    best = pairs.annotate(place=place).filter(place__lte=READ).order_by("-score", "-other")
    return best.values_list("other", "thread", "score", "strength", "reasons")


def _worth_keeping(hits: list[Hit], question: Question) -> list[Hit]:
    threads = Question.objects.filter(SOLVED, pk__in=[question.thread_id, *(hit.thread_id for hit in hits)])
    solved = set(threads.values_list("pk", flat=True))
    unsolved = [hit for hit in hits if hit.thread_id not in solved]
    # Every open thread like a solved one should lead to it.
    waiting = unsolved if question.thread_id in solved else unsolved[:KEPT]
    return [hit for hit in hits if hit.thread_id in solved][:KEPT] + waiting


def _score(hit: Hit) -> float:
    """A strong pair outscores every medium one."""
    return round(hit.closeness + (1 if hit.strength == Resemblance.Strength.STRONG else 0), 4)
