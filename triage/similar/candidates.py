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
from triage.models import IndexEntry
from triage.similar.index import Embedding
from triage.similar.terms import DIMENSIONS
from triage.similar.weights import Floats, QueryWeights

# Threads are reached through the query's rarest terms, as many as lead to about this number of them.
REACH_BY_GIST = 2000
REACH_BY_BODY = 500
MOST_SCORED = 3000  # where terms are too common for that, the newest threads that have them
MOST_ORDERED = 200

BY_WORDS = 100
BY_MARK = 30
SOLVED_TOO = 20  # beyond those, since solved threads are few and are the ones that are wanted
SEARCHED_FOR_SOLVED = 600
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


def is_solved(path: str) -> Expression:
    """Whether the question at that path, or the thread that it is merged into, is solved."""
    solved = Q()
    for question in (path, f"{path}merged_root__"):
        solved |= Q(**{f"{question}accepted_answer__isnull": False})
        solved |= Q(**{f"{question}closed_as_completed": True})
    return Case(When(solved, then=True), default=False)


@transaction.atomic
def find_candidates(
    entries: QuerySet[IndexEntry], query: QueryWeights, embedding: Embedding, *, marks: Sequence[int]
) -> list[Candidate]:
    """Those of `entries` that are closest by words, by meaning, and among the holders of any of `marks`."""
    _use_indexes()
    found = _best_by_words(entries.filter(terms__overlap=_rarest_terms(query)), query, BY_WORDS)
    if marks:
        found += _best_by_words(entries.filter(terms__overlap=marks), query, BY_MARK)
    if embedding.vector is not None:
        nearest = IndexEntry.objects.order_by(MaxInnerProduct("vector", HalfVector(embedding.vector)))
        found += nearest.values_list("pk", flat=True)[:BY_MEANING]
    return _read(entries.filter(pk__in=found), query, embedding)


@transaction.atomic
def best_among(entries: QuerySet[IndexEntry], query: QueryWeights, embedding: Embedding) -> list[Candidate]:
    """For entries that are known to match, and only need an order."""
    _use_indexes()
    newest = entries.order_by("-question__created_at").values("pk")[:MOST_SCORED]
    found = _best_by_words(IndexEntry.objects.filter(pk__in=newest), query, MOST_ORDERED)
    return _read(entries.filter(pk__in=found), query, embedding)


def _use_indexes() -> None:
    """The planner does not count what it costs to unpack a row's terms, and would read them all."""
    settings = {
        "enable_seqscan": "off",
        "jit": "off",
        "max_parallel_workers_per_gather": "0",  # they take longer to start than the query takes
        "hnsw.ef_search": str(BY_MEANING * 2),
    }
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config(name, value, true) FROM unnest(%s::text[], %s::text[]) AS each(name, value)",
            [list(settings), list(settings.values())],
        )


def _rarest_terms(query: QueryWeights) -> list[int]:
    terms: list[int] = []
    for group, reach in ((query.is_leading, REACH_BY_GIST), (~query.is_leading, REACH_BY_BODY)):
        order = np.argsort(query.holders[group], kind="stable")
        holders = query.holders[group][order]
        terms += query.terms[group][order][holders.cumsum() - holders < reach].tolist()
    return terms


def _best_by_words(entries: QuerySet[IndexEntry], query: QueryWeights, limit: int) -> list[int]:
    weights = dict(zip(query.terms.tolist(), (query.emphasis * query.rarity).round(2).tolist(), strict=True))
    ordered = entries.order_by(MaxInnerProduct("weights", SparseVector(weights, DIMENSIONS)), "-pk")
    best = list(ordered.values_list("pk", is_solved("question__"))[:SEARCHED_FOR_SOLVED])
    return [pk for pk, _ in best[:limit]] + [pk for pk, solved in best[limit:] if solved][:SOLVED_TOO]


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
    if not size:
        return np.zeros(len(terms))
    places = np.searchsorted(held, terms).clip(max=size - 1)
    return np.where(held[places] == terms, values[places], 0.0).astype(np.float64)
