"""Telling a worker to look at pending rows now, rather than at its next sweep."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from celery import Task, current_app, signals
from django.db import transaction
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

logger = logging.getLogger(__name__)

QUIET_SECONDS = 2
QUEUED_SECONDS = 2  # for which a task is trusted to be in the queue, since it may have been lost
LONGEST_QUEUE = 1000


def nudge(task: "Task[Any, Any]", *arguments: int) -> None:
    """Sends the task once the transaction commits, if Redis takes it and has no such task waiting."""
    transaction.on_commit(lambda: _send(task, *arguments), robust=True)


class _Sender:
    """Leaves a failed Redis alone for a while, so that only one request waits for it, and logs it once."""

    quiet_until = 0.0

    def __call__(self, task: "Task[Any, Any]", *arguments: int) -> None:
        if time.monotonic() < self.quiet_until:
            return
        try:
            with _redis() as redis:
                is_first = redis.set(_mark(task, arguments), "", nx=True, ex=QUEUED_SECONDS)
            if is_first:
                task.delay(*arguments)
        except (OperationalError, RedisError) as error:
            if not self.quiet_until:
                logger.warning("Redis is out of reach, so new posts wait for the worker's sweep: %s", error)
            self.quiet_until = time.monotonic() + QUIET_SECONDS
        else:
            self.quiet_until = 0


_send = _Sender()


@signals.task_prerun.connect
def let_next_nudge_through(*, task: "Task[Any, Any]", args: Sequence[int], **kwargs: Any) -> None:
    """Before the task looks at any row, so that none is committed unseen."""
    with suppress(OperationalError, RedisError), _redis() as redis:
        redis.delete(_mark(task, args))


@signals.after_task_publish.connect
def trim_queue(*, routing_key: str, **kwargs: Any) -> None:
    """Keeps Redis small while no worker runs. The oldest tasks go, and the sweep finds their work."""
    with suppress(OperationalError, RedisError), _redis() as redis:
        redis.ltrim(routing_key, 0, LONGEST_QUEUE - 1)


def _mark(task: "Task[Any, Any]", arguments: Sequence[int]) -> str:
    return ":".join(["queued", task.name, *map(str, arguments)])


@contextmanager
def _redis() -> Iterator[Redis]:
    pool: Any = current_app.pool  # of connections, whatever its stubs say
    with pool.acquire(block=True) as broker:
        yield broker.default_channel.client
