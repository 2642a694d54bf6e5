"""Works off imported questions on every core. Its processes inherit the importer's low priority."""

import multiprocessing
import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress

from django.db import connection

from triage import analysis, backlog_process
from triage.models import Report
from triage.refreshing import do_or_put_off
from triage.similar import index, neighbours

CHUNK = 20
FEWEST_FOR_PROCESSES = 200  # starting them takes as long as this many questions
MOST_PROCESSES = 8
COMPARING_SECONDS = 15  # the worker compares the rest; until then their pages search for themselves


def size() -> int:
    return Report.objects.filter(status=Report.Status.PENDING, is_urgent=False).count()


def failures() -> int:
    return Report.objects.filter(status=Report.Status.FAILED, is_urgent=False).count()


def work_off() -> Iterator[int]:
    """Yields how many posts were done since it last yielded, and ends when all are searchable."""
    left = size()
    while left:
        with suppress(BrokenExecutor):  # one of its processes died, and what they had comes due again
            for _ in _analyse(list(analysis.due_posts(urgent=False))):
                left, before = size(), left
                yield max(before - left, 0)
        if left := size():
            time.sleep(0.2)  # the worker has the rest in hand, or they wait for another attempt

    index.count_terms()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # the planner would otherwise still take the tables for empty
    deadline = time.monotonic() + COMPARING_SECONDS
    for question_id in neighbours.uncompared():
        if time.monotonic() > deadline:
            break
        do_or_put_off(neighbours.compare, question_id)


def _analyse(post_ids: Sequence[int]) -> Iterator[None]:
    """Yields after each chunk. Oldest first, as the worker comes from the other end."""
    ordered = sorted(post_ids)
    chunks = [ordered[start : start + CHUNK] for start in range(0, len(ordered), CHUNK)]
    if len(ordered) < FEWEST_FOR_PROCESSES:
        yield from map(backlog_process.analyse, chunks)
        return
    processes = min(_usable_cores(), MOST_PROCESSES)
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), backlog_process.start)
    try:
        yield from pool.map(backlog_process.analyse, chunks)
    finally:
        pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
