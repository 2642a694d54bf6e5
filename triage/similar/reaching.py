"""Reaches threads through the terms that they hold, at a cost that does not grow with the forum."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Max, Min, Q, Value

from forum.arrays import array_of
from triage.models import IndexEntry, TermCount

MARGIN = 1.25  # on the stretch of ids that should hold a batch, so that one query mostly does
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


def newest_holders(terms: Sequence[int], within: Q, *, size: int) -> Iterator[list[int]]:
    """The questions that hold every term, the last added first. Each batch is full, until one that is not.

    A GIN index gives its rows in no order, so "the newest" would read them all. With a stretch of ids as
    well, it reads only those. The first stretch comes from the terms' counts, the next from what was found.
    """
    ids = IndexEntry.objects.aggregate(first=Min("pk", default=1), last=Max("pk", default=0))
    counts = dict(TermCount.objects.filter(term__in=terms).values_list())
    top, span = ids["last"], ids["last"] - ids["first"] + 1
    ids_each = span / min(counts.get(term, 1) for term in terms)
    holders = IndexEntry.objects.filter(has_all(terms), within).order_by("-pk").values_list("pk", flat=True)

    batch: list[int] = []
    seen = 0
    while top >= ids["first"]:
        wanted = size - len(batch)
        bottom = max(top - int(wanted * ids_each * MARGIN), ids["first"])
        found = list(holders.filter(pk__gte=bottom, pk__lte=top)[:wanted])
        batch += found
        seen += len(found)
        top = (found[-1] if len(found) == wanted else bottom) - 1
        ids_each = (ids["last"] - top) / max(seen, 1)
        if len(batch) == size:
            yield batch
            batch = []
    yield batch
