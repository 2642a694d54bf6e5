"""What the site needs in order to serve, and what it only works better with."""

from contextlib import closing
from functools import cache

from django.contrib.staticfiles.storage import staticfiles_storage
from django.db.migrations.loader import MigrationLoader

from unstuck.celery import app


@cache
def known_migrations() -> frozenset[str]:
    return frozenset(f"{app}.{name}" for app, name in MigrationLoader(None).graph.nodes)


def has_static_files() -> bool:
    names = staticfiles_storage.hashed_files.values()  # type: ignore[attr-defined]
    return bool(names) and all(map(staticfiles_storage.exists, names))


def ping_redis() -> None:
    # Kombu leaves its poller's descriptor to the garbage collector, which may not come for hours.
    with app.connection_for_write() as broker, closing(broker.transport.cycle.poller):  # type: ignore[attr-defined]
        broker.ensure_connection(max_retries=0)
