"""Locks on things that have no row of their own."""

from django.db import connection


def lock_named(name: str, *, shared: bool = False) -> None:
    """Held until the transaction ends."""
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtext(%s))", [name])
