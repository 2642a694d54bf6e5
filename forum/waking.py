"""Sleeping until another process commits something, through PostgreSQL's LISTEN and NOTIFY."""

import time
from collections.abc import Callable
from contextlib import suppress

from django.db import DatabaseError, InterfaceError, connection


def wake(channel: str) -> None:
    """Takes effect when the transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, '')", [channel])


def sleep_until(is_ready: Callable[[], bool], *, channel: str, seconds: float) -> None:
    """Looks once it is listening, so that no wake-up is lost, and then only when woken."""
    deadline = time.monotonic() + seconds
    with connection.cursor() as cursor:
        cursor.execute(f"LISTEN {connection.ops.quote_name(channel)}")
    try:
        while not is_ready() and _is_woken(deadline - time.monotonic()):
            pass
    finally:
        with suppress(DatabaseError, InterfaceError), connection.cursor() as cursor:  # it may be what failed
            cursor.execute("UNLISTEN *")


def _is_woken(seconds: float) -> bool:
    with connection.wrap_database_errors:
        return seconds > 0 and bool(list(connection.connection.notifies(timeout=seconds, stop_after=1)))
