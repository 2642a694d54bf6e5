"""Takes from the index the hundred or two threads that are worth scoring, however many it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from django.db.models import (
    BinaryField,
    Case,
    Exists,
    Expression,
    FloatField,
    Func,
    OuterRef,
    Q,
    QuerySet,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from numpy.typing import NDArray
from pgvector import HalfVector, SparseVector
from pgvector.django import MaxInnerProduct

from forum.arrays import among
from forum.models import Question
from forum.models.questions import SOLVED
from triage.models import IndexEntry
from triage.similar.index import Embedding
from triage.similar.reaching import has_any, newest_holders, through_indexes
from triage.similar.terms import DIMENSIONS
from triage.similar.weights import Floats, QueryWeights

# Threads are reached through the query's rarest terms, as many as lead to about this number of them.
REACH_BY_GIST = 2000
REACH_BY_BODY = 500
REACH_BY_MARK = 500
LAST_TERM_REACH = 500  # the term that passes such a number may have this many; of more, the newest count

BY_WORDS = 100
BY_MARK = 30
SOLVED_TOO = 20  # beyond those, since solved threads are few and are the ones that are wanted
SEARCHED_FOR_SOLVED = 600
BY_MEANING = 50
MOST_ORDERED = 200


@dataclass(frozen=True)
class Candidate:
    question_id: int
    thread_id: int  # another, if it was merged
    weights: Floats  # of the query's terms
    length: int
    cosine: float | None
    error_keys: list[str]
    answer_error_keys: list[str]
    cause: str
    frameworks: list[str]


def listed_entries() -> QuerySet[IndexEntry]:
    """A merged question's is among them, for the thread that shows it."""
    return IndexEntry.objects.filter(question__deleted_at=None, question__merged_root__deleted_at=None)


def in_threads(condition: Q) -> Q:
    """Filters entries by a condition on the question whose page shows them."""
    thread = Coalesce(OuterRef("question__merged_root"), OuterRef("question"))
    return Q(Exists(Question.objects.filter(condition, pk=thread)))


def is_solved(path: str) -> Expression:
    """Whether the question at that path, or the thread that it is merged into, is solved."""
    solved = _at(path, SOLVED) | _at(f"{path}merged_root__", SOLVED)
    return Case(When(solved, then=True), default=False)


@dataclass(frozen=True)
class Picker:
    """Picks candidates for one query."""

    query: QueryWeights
    embedding: Embedding
    within: Q  # a condition on entries
    excluding: int | None  # a thread

    @through_indexes()
    def closest(self, marks: Sequence[str]) -> list[Candidate]:
        """By words, by meaning, and among the holders of any of `marks`."""
        leading = self.query.is_leading
        reached = self._reached(np.flatnonzero(leading), REACH_BY_GIST)
        reached |= self._reached(np.flatnonzero(~leading), REACH_BY_BODY)
        found = self._best_by_words(reached, BY_WORDS)
        if marks:
            found += self._best_by_words(self._reached(self.query.places_of(marks), REACH_BY_MARK), BY_MARK)
        return self._read([*found, *self.nearest()])

    @through_indexes()
    def best_of(self, question_ids: Sequence[int]) -> list[Candidate]:
        """For questions that are known to match and to be `within`, and only need an order."""
        unchecked = replace(self, within=Q())
        return unchecked._read(unchecked._best_by_words(among("pk", question_ids), MOST_ORDERED))

    def nearest(self) -> list[int]:
        """In meaning, of all questions."""
        if self.embedding.vector is None:
            return []
        nearest = IndexEntry.objects.order_by(MaxInnerProduct("vector", HalfVector(self.embedding.vector)))
        return list(nearest.values_list("pk", flat=True)[:BY_MEANING])

    def _reached(self, places: NDArray[np.intp], reach: int) -> Q:
        """The entries that the rarest of the terms at these places lead to."""
        places = places[np.argsort(self.query.holders[places], kind="stable")]
        rare: list[int] = []
        for term, holders in zip(
            self.query.terms[places].tolist(), self.query.holders[places].tolist(), strict=True
        ):
            if reach <= 0:
                break
            if holders > (most := max(reach, LAST_TERM_REACH)):
                return has_any(rare) | among("pk", newest_holders([term], self.within, most=most))
            rare.append(term)
            reach -= holders
        return has_any(rare)

    def _best_by_words(self, reached: Q, limit: int) -> list[int]:
        worth = (self.query.emphasis * self.query.rarity).round(2)
        weights = SparseVector(dict(zip(self.query.terms.tolist(), worth.tolist(), strict=True)), DIMENSIONS)
        ordered = IndexEntry.objects.filter(reached, self.within).order_by(
            MaxInnerProduct("weights", weights), "-pk"
        )
        ids = ordered.values_list("pk", flat=True)
        first = list(ids[:SEARCHED_FOR_SOLVED])
        solved = self._whether_solved(first)
        if len(first) == SEARCHED_FOR_SOLVED and len(solved) < limit:  # crowded out, as by hidden spam
            solved = self._whether_solved(list(ids))
        best = list(solved)
        return best[:limit] + [pk for pk in best[limit:] if solved[pk]][:SOLVED_TOO]

    def _whether_solved(self, ids: list[int]) -> dict[int, bool]:
        """For those that may be shown, in order. Asked apart, so that most scored threads are never read."""
        listed = Question.objects.filter(among("pk", ids), deleted_at=None, merged_root__deleted_at=None)
        rows = listed.values_list("pk", "merged_root", is_solved(""))
        solved = {pk: solved for pk, root, solved in rows if (root or pk) != self.excluding}
        return {pk: solved[pk] for pk in ids if pk in solved}

    def _read(self, question_ids: Sequence[int]) -> list[Candidate]:
        entries = listed_entries().filter(among("pk", question_ids), self.within).order_by("-pk")
        rows = entries.values_list(
            "pk",
            Coalesce("question__merged_root", "question"),
            Func("weights", function="sparsevec_send", output_field=BinaryField()),
            "length",
            _cosine(self.embedding),
            "error_keys",
            "answer_error_keys",
            "cause",
            "frameworks",
        )
        return [
            Candidate(question_id, thread_id, _weights_of(self.query.terms, weights), *others)
            for question_id, thread_id, weights, *others in rows
            if thread_id != self.excluding
        ]


def _at(path: str, condition: Q) -> Q:
    """A flat condition on questions, for those at that path."""
    lookups = cast("list[tuple[str, object]]", condition.children)
    return Q(*((f"{path}{lookup}", value) for lookup, value in lookups), _connector=condition.connector)


def _cosine(embedding: Embedding) -> Expression:
    if embedding.vector is None:
        return Value(None, FloatField())
    product = MaxInnerProduct("vector", HalfVector(-embedding.vector))  # pgvector negates it too
    return Case(When(embedded_with=embedding.embedded_with, then=product), output_field=FloatField())


def _weights_of(terms: NDArray[np.int64], packed: bytes) -> Floats:
    """A packed `sparsevec` is a header of 12 bytes, its indices in order, and then its values."""
    size = (len(packed) - 12) // 8
    held = np.frombuffer(packed, ">i4", size, offset=12)
    values = np.frombuffer(packed, ">f4", size, offset=12 + 4 * size)
    if not size:
        return np.zeros(len(terms))
    places = held[:-1].searchsorted(terms)  # a term past them all is compared with the last
    weights: Floats = np.multiply(held[places] == terms, values[places], dtype=np.float64)
    return weights
