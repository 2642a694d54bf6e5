"""Telling a worker to look at pending rows now, rather than at its next sweep."""

import logging
import time
from typing import Any

from celery import Task, current_app, signals
from django.db import transaction
from kombu.exceptions import OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)

QUIET_SECONDS = 5
LONGEST_QUEUE = 1000


def nudge(task: "Task[Any, Any]", *arguments: int) -> None:
    """Sends the task once the transaction commits, if Redis takes it."""
    transaction.on_commit(lambda: _send(task, *arguments), robust=True)


class _Sender:
    """Leaves a failed Redis alone for a while, so that only one request waits for it and is logged."""

    quiet_until = 0.0

    def __call__(self, task: "Task[Any, Any]", *arguments: int) -> None:
        if time.monotonic() < self.quiet_until:
            return
        try:
            task.delay(*arguments)
        except (OperationalError, RedisError) as error:
            self.quiet_until = time.monotonic() + QUIET_SECONDS
            logger.warning("Redis is out of reach, so new posts wait for the worker's sweep: %s", error)


_send = _Sender()


@signals.after_task_publish.connect
def trim_queue(*, routing_key: str, **kwargs: Any) -> None:
    """Keeps Redis small while no worker runs. The oldest tasks go, and the sweep finds their work."""
    with current_app.pool.acquire(block=True) as broker:
        broker.default_channel.client.ltrim(routing_key, 0, LONGEST_QUEUE - 1)
