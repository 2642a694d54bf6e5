"""Sets up each of a worker's processes."""

from typing import Any

from celery import signals
from django.db import close_old_connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from unstuck.preloading import load_before_forking, warm_up_after_forking

LONGEST_SILENCE = "2min"  # more than any task that holds a lock may take


@signals.worker_init.connect
def load_for_every_process(**kwargs: Any) -> None:
    load_before_forking()


@signals.worker_process_init.connect
def set_up(**kwargs: Any) -> None:
    connection_created.connect(_limit_silence)
    signals.task_prerun.connect(_check_connection)
    warm_up_after_forking()


def _limit_silence(*, connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """A worker that is frozen, or cut off without a word, would keep its locks from all the others."""
    with connection.cursor() as cursor:
        for setting in ("idle_session_timeout", "idle_in_transaction_session_timeout"):
            cursor.execute("SELECT set_config(%s, %s, false)", [setting, LONGEST_SILENCE])


def _check_connection(**kwargs: Any) -> None:
    """As Django does before a request: one that is old or broken is replaced."""
    close_old_connections()
