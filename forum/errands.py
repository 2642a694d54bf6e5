"""Work that follows from an event, done by the worker after the event's transaction commits."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from celery import Task
from django.db import connection
from django.utils import timezone

from forum.models import Errand, Event
from forum.nudging import nudge

logger = logging.getLogger(__name__)

TURN_SECONDS = 4  # then the process goes back to the queue, where a post may be waiting
FIRST_PAUSE = timedelta(seconds=10)
LONGEST_PAUSE = timedelta(hours=1)


class NotYet(Exception):
    """An errand has to wait for other work."""


def leave_errand(task: "Task[Any, Any]", event: Event) -> None:
    Errand.objects.create(task=task.name, event=event)
    nudge(task)


def run_errands(task: "Task[Any, Any]", act: Callable[[Event], None]) -> None:
    """Acts on each of the task's events at least once, oldest first. One that fails holds up no other."""
    errands = Errand.objects.filter(task=task.name).select_related("event").order_by("pk")
    with turn(task.name) as may_go_on:
        while may_go_on() and (errand := errands.filter(due_at__lte=timezone.now()).first()):
            # Put off first, in case it kills this process.
            this_one = errands.filter(pk=errand.pk)
            this_one.update(
                attempts=errand.attempts + 1, due_at=timezone.now() + pause_after(errand.attempts)
            )
            try:
                act(errand.event)
            except NotYet:
                continue
            except Exception:
                logger.exception("%s failed, and will be tried again", errand)
            else:
                this_one.delete()


@contextmanager
def turn(name: str) -> Iterator[Callable[[], bool]]:
    """Gives one process in the whole forum a short turn at some work, so that the others stay free.

    Yields a function that says whether it is still this process's turn.
    """
    with alone_at(name) as is_ours:
        end = time.monotonic() + TURN_SECONDS
        yield lambda: is_ours and time.monotonic() < end


@contextmanager
def alone_at(name: str) -> Iterator[bool]:
    """Yields false if someone else is at this work. The lock ends with its connection."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [name])
        (is_ours,) = cursor.fetchone()
    try:
        yield is_ours
    finally:
        if is_ours:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [name])


def pause_after(earlier_attempts: int) -> timedelta:
    doublings = min(earlier_attempts, 10)  # which is past the longest pause, and cannot overflow
    return min(FIRST_PAUSE * (1 << doublings), LONGEST_PAUSE)
