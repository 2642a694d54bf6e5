"""Real transactions on connections of their own."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def elsewhere(action, *arguments):
    """Starts it in another thread, and returns its future."""

    def run():
        try:
            return action(*arguments)
        finally:
            connection.close()

    pool = ThreadPoolExecutor(1)
    future = pool.submit(run)
    pool.shutdown(wait=False)
    return future


def at_once(actions):
    start = threading.Barrier(len(actions))

    def run(action):
        start.wait()
        return action()

    return [future.result(timeout=30) for future in [elsewhere(run, action) for action in actions]]


def other_connections(condition):
    """How many connections to the test database meet an SQL condition on `pg_stat_activity`."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity "
            f"WHERE datname = current_database() AND pid <> pg_backend_pid() AND {condition}"
        )
        return cursor.fetchone()[0]
