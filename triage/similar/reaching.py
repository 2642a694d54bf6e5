"""Reaches threads through the terms that they hold, at a cost that does not grow with the forum."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Max, Min, Q, Value

from forum.arrays import among, array_of
from triage.models import IndexEntry, TermCount

MARGIN = 2  # on the stretch of ids that should hold enough, so that one query mostly does
PLANNER = {
    # It does not count what it costs to unpack a row's terms, and would read them all.
    "enable_seqscan": "off",
    "cpu_tuple_cost": "1",
    # For the questions of a thousand entries, these read every question.
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    # These take longer to start than a query takes.
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    "hnsw.ef_search": "100",
}


def has_any(terms: Iterable[int]) -> Q:
    """On index entries, as is `has_all`."""
    return Q(terms__overlap=Value(array_of(terms)))


def has_all(terms: Iterable[int]) -> Q:
    return Q(terms__contains=Value(array_of(terms)))


@contextmanager
def through_indexes() -> Iterator[None]:
    """A transaction in which PostgreSQL plans for searches."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config(name, value, true) FROM unnest(%s::text[], %s::text[]) AS each(name, value)",
            [list(PLANNER), list(PLANNER.values())],
        )
        yield


def newest_holders(terms: Sequence[int], within: Q, *, most: int) -> list[int]:
    """The questions that hold every term, the last added first.

    A GIN index gives its rows in no order, so "the newest" would read them all. With a stretch of ids as
    well, it reads only those. The first stretch comes from the terms' counts, the next from what was found.
    """
    ids = IndexEntry.objects.aggregate(first=Min("pk", default=1), last=Max("pk", default=0))
    counts = dict(TermCount.objects.filter(among("term", terms)).values_list())
    top, span = ids["last"], ids["last"] - ids["first"] + 1
    ids_each = span / min(counts.get(term, 1) for term in terms)
    holders = IndexEntry.objects.filter(has_all(terms), within).order_by("-pk").values_list("pk", flat=True)

    found: list[int] = []
    while top >= ids["first"] and len(found) < most:
        # Always for the whole number: a short stretch costs as much, since it reads the same lists.
        bottom = max(top - int(most * ids_each * MARGIN), ids["first"])
        found += holders.filter(pk__gte=bottom, pk__lte=top)[: most - len(found)]
        top = bottom - 1
        ids_each = (ids["last"] - top) / max(len(found), 1)
    return found
