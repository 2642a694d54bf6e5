"""Writes the index. Callers that name a question hold its lock."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.functions import Now
from pgvector import SparseVector

from forum.locks import lock_named
from forum.models import Post, Question
from triage.models import Facet, IndexEntry, Resemblance, TermCount
from triage.similar.embedding import Vector, current_model
from triage.similar.facets import facets_of
from triage.similar.gist import TITLE_LENGTH, plain_title
from triage.similar.joints import joints_in
from triage.similar.profile import Profile, stored_profile
from triage.similar.terms import DIMENSIONS
from triage.similar.weights import weigh_thread

VERSION = 3
RECOUNT_AFTER_CHANGE = 0.05  # in the number of threads
BULKY = ("terms", "weights", "vector")  # large, and seldom read outside PostgreSQL


@dataclass(frozen=True)
class Embedding:
    vector: Vector | None = None
    embedded_with: str = ""


def embed(gist: str) -> Embedding:
    """This takes a while, so it comes before any lock."""
    model = current_model()
    if model is None:
        return Embedding()
    return Embedding(model.embed(gist) if gist else None, model.name)


def embed_question(question_id: int, gist: str) -> Embedding:
    """Most analyses after the first leave the gist as it was, and its vector is used again."""
    model = current_model()
    unchanged = IndexEntry.objects.filter(pk=question_id, gist=gist, vector__isnull=False)
    if model and (stored := unchanged.filter(embedded_with=model.name).only("vector").first()):
        return Embedding(np.array(stored.vector, dtype=np.float32), model.name)
    return embed(gist)


def index_question(question: Question, profile: Profile, embedding: Embedding) -> None:
    """An entry that would come out the same is left alone, and so is not compared again."""
    facets = facets_of(profile)
    _store_facets(question, facets)
    compared = {"gist": profile.gist, "error_keys": profile.error_keys, "cause": profile.cause}
    fields = {
        "fingerprint": profile.fingerprint,
        "error_type": profile.error_type,
        "frameworks": profile.frameworks,
        "versions": profile.versions,
        "facets": sorted({name for name, _ in facets}),
        "may_be_solved": question.thread.solved,
        "vector": embedding.vector,
        "embedded_with": embedding.embedded_with,
        **compared,
        **_weighed(question, profile),
    }
    entry = IndexEntry.objects.filter(question=question)
    before = entry.values(*compared).first()
    if before is None:
        IndexEntry.objects.create(question=question, **fields)
        return
    if before != compared:
        _forget_resemblances(question.pk)
    if not entry.filter(**fields).exists():
        entry.update(**fields, is_compared=False, written_at=Now())


def index_unread(question: Question) -> None:
    """For a question that the engine failed on: its words alone, and its vector at the next refresh."""
    title = plain_title(question.title)
    profile = Profile(title=title, body=question.opening.body, gist=title[:TITLE_LENGTH])
    index_question(question, profile, Embedding())


def index_answers(question: Question) -> None:
    """A thread is found by its answers too, and by the errors that they quote."""
    entry = IndexEntry.objects.filter(question=question)
    if stored := entry.select_related("question").defer(*BULKY).first():
        entry.update(**_weighed(question, stored_profile(stored)))


def mark_solved_entries(question_ids: list[int], **kwargs: Any) -> None:
    """Not left to the worker, so that a search for solved threads never misses one."""
    IndexEntry.objects.filter(pk__in=question_ids, may_be_solved=False).update(may_be_solved=True)


def fill_in_vector(question_id: int) -> None:
    """Takes no lock: an entry that was written meanwhile has its own vector, and is left alone."""
    for gist, written_at in IndexEntry.objects.filter(pk=question_id).values_list("gist", "written_at"):
        embedding = embed(gist)
        IndexEntry.objects.filter(pk=question_id, written_at=written_at).update(
            vector=embedding.vector, embedded_with=embedding.embedded_with, is_compared=False
        )


def forget_question(question_id: int) -> None:
    _forget_resemblances(question_id)
    IndexEntry.objects.filter(question=question_id).delete()
    Facet.objects.filter(question=question_id).delete()


@transaction.atomic
def count_terms() -> None:
    """Locks the counts against another recount; searches go on reading the old ones."""
    counts, entries = TermCount._meta.db_table, IndexEntry._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {counts} IN EXCLUSIVE MODE")
        threads = IndexEntry.objects.count()
        total = TermCount.objects.filter(term=TermCount.ALL_THREADS).first()
        counted = total.threads if total else 0
        if abs(threads - counted) <= counted * RECOUNT_AFTER_CHANGE:
            return
        TermCount.objects.all().delete()
        cursor.execute(
            f"INSERT INTO {counts} (term, threads) SELECT term, count(*)"
            f" FROM {entries}, unnest(terms) AS term GROUP BY term HAVING count(*) > 1"
        )
        # Counted again, as no term may have more holders than there are threads.
        TermCount.objects.create(term=TermCount.ALL_THREADS, threads=IndexEntry.objects.count())


def lock_resemblances() -> None:
    """A pair belongs to two threads, so neither's lock covers it. Holders of this one are quick."""
    lock_named("resemblances")


def _forget_resemblances(question_id: int) -> None:
    lock_resemblances()
    Resemblance.objects.filter(Q(question=question_id) | Q(other=question_id)).delete()


def _store_facets(question: Question, facets: set[tuple[str, int]]) -> None:
    stored = Facet.objects.filter(question=question)
    if set(stored.values_list("name", "rank")) != facets:
        stored.delete()
        Facet.objects.bulk_create(
            Facet(question=question, name=name, rank=rank, question_created_at=question.created_at)
            for name, rank in facets
        )


def _weighed(question: Question, profile: Profile) -> dict[str, Any]:
    posts = Post.objects.filter(question=question, kind=Post.Kind.ANSWER, deleted_at=None)
    answers = list(posts.order_by("pk").values_list("body", "report__error_keys"))
    errors = sorted({key for _, keys in answers for key in keys or ()})
    bodies = [body for body, _ in answers]
    weights = weigh_thread(profile, answers=bodies, answer_errors=errors)
    return {
        "answer_error_keys": errors,
        "terms": sorted(weights.by_term) + joints_in([question.title, profile.body, *bodies]),
        "weights": SparseVector(weights.by_term, DIMENSIONS),
        "length": weights.length,
    }
