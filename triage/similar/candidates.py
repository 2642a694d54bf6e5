"""Takes from the index the hundred or two threads that are worth scoring, however many it holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection, transaction
from django.db.models import BinaryField, Case, Expression, FloatField, Func, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from numpy.typing import NDArray
from pgvector import HalfVector, SparseVector
from pgvector.django import MaxInnerProduct

from forum.models import Question
from forum.models.questions import SOLVED
from triage.models import IndexEntry
from triage.similar.index import Embedding
from triage.similar.terms import DIMENSIONS
from triage.similar.weights import Floats, QueryWeights

# Threads are reached through the query's rarest terms, as many as lead to about this number of them.
REACH_BY_GIST = 2000
REACH_BY_BODY = 500
MOST_SCORED = 3000  # where terms are too common for that, the newest threads that have them

BY_WORDS = 100
BY_WORDS_SOLVED = 20  # solved threads are few, and the ones that are wanted
BY_MARK = 20
BY_MEANING = 50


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
    """A merged question is found too, for the thread that shows it."""
    entries = IndexEntry.objects.filter(question__deleted_at=None, question__merged_root__deleted_at=None)
    return entries.alias(thread=Coalesce("question__merged_root", "question"))


def in_threads(condition: Q) -> Q:
    """Filters `listed_entries` by a condition on questions."""
    return Q(thread__in=Question.objects.filter(condition).values("pk"))


@transaction.atomic
def find_candidates(
    entries: QuerySet[IndexEntry], query: QueryWeights, embedding: Embedding, *, marks: Sequence[int]
) -> list[Candidate]:
    """Those of `entries` that are closest by words, by meaning, and among the holders of any of `marks`."""
    _use_indexes()
    reached = Q(terms__overlap=_rarest_terms(query))
    found = _best_by_words(entries, query, reached, BY_WORDS)
    if marks:
        found += _best_by_words(entries, query, Q(terms__overlap=marks), BY_MARK)
    solved = entries.filter(in_threads(SOLVED))
    found += _best_by_words(solved, query, reached | Q(terms__overlap=marks), BY_WORDS_SOLVED)
    if embedding.vector is not None:
        nearest = IndexEntry.objects.order_by(MaxInnerProduct("vector", HalfVector(embedding.vector)))
        found += nearest.values_list("pk", flat=True)[:BY_MEANING]
    return _read(entries.filter(pk__in=found), query, embedding)


@transaction.atomic
def best_among(entries: QuerySet[IndexEntry], query: QueryWeights, embedding: Embedding) -> list[Candidate]:
    """For entries that are known to match, and only need an order."""
    _use_indexes()
    newest = entries.order_by("-question__created_at").values("pk")[:MOST_SCORED]
    found = _best_by_words(IndexEntry.objects.all(), query, Q(pk__in=newest), BY_WORDS * 2)
    return _read(entries.filter(pk__in=found), query, embedding)


def _use_indexes() -> None:
    """The planner does not count what it costs to unpack a row's terms, and would read them all."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),"
            " set_config('hnsw.ef_search', %s, true)",
            [str(BY_MEANING * 2)],
        )


def _rarest_terms(query: QueryWeights) -> list[int]:
    terms: list[int] = []
    for group, reach in ((query.is_leading, REACH_BY_GIST), (~query.is_leading, REACH_BY_BODY)):
        order = np.argsort(query.holders[group], kind="stable")
        holders = query.holders[group][order]
        terms += query.terms[group][order][holders.cumsum() - holders < reach].tolist()
    return terms


def _best_by_words(entries: QuerySet[IndexEntry], query: QueryWeights, among: Q, limit: int) -> list[int]:
    weights = dict(zip(query.terms.tolist(), (query.emphasis * query.rarity).round(3).tolist(), strict=True))
    best = entries.filter(among).order_by(
        MaxInnerProduct("weights", SparseVector(weights, DIMENSIONS)), "-pk"
    )
    return list(best.values_list("pk", flat=True)[:limit])


def _read(entries: QuerySet[IndexEntry], query: QueryWeights, embedding: Embedding) -> list[Candidate]:
    packed = Func("weights", function="sparsevec_send", output_field=BinaryField())
    rows = entries.order_by("-pk").values_list(
        "pk",
        Coalesce("question__merged_root", "question"),
        packed,
        "length",
        _cosine(embedding),
        "error_keys",
        "answer_error_keys",
        "cause",
        "frameworks",
    )
    return [
        Candidate(question_id, thread_id, _weights_of(query.terms, weights), *others)
        for question_id, thread_id, weights, *others in rows
    ]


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
    weights = np.zeros(len(terms))
    _, asked, stored = np.intersect1d(terms, held, assume_unique=True, return_indices=True)
    weights[asked] = values[stored]
    return weights
