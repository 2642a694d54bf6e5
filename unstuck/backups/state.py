"""What the database holds. It may be empty or of another release, so little is assumed of its tables."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from forum.models import Question, Upload, User

LOCK = "hashtext('upkeep')"


@contextmanager
def upkeep_lock() -> Iterator[None]:
    """One backup, restore or upgrade at a time, from any machine. Its holder may take it again."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_try_advisory_lock({LOCK})")
        if not cursor.fetchone()[0]:
            print("Waiting for another backup, restore or upgrade to finish.", file=sys.stderr, flush=True)
            cursor.execute(f"SELECT pg_advisory_lock({LOCK})")
    try:
        yield
    finally:
        if connection.connection and connection.is_usable():  # a lost connection has let go already
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock({LOCK})")


def server_major() -> int:
    return connection.get_database_version()[0]


def applied_migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())


def unknown_migrations(names: Iterable[str]) -> list[str]:
    """Those from a newer release. An app that is not installed here, perhaps by configuration, is let be."""
    loader = MigrationLoader(None)
    known = {
        f"{app}.{name}"
        for key, migration in loader.disk_migrations.items()
        for app, name in [key, *migration.replaces]
    }
    return [
        name for name in map(str, names) if name.split(".")[0] in loader.migrated_apps and name not in known
    ]


def holds_a_forum() -> bool:
    """Whether anyone has signed up or any thread exists, as opposed to tables that were only made."""
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model.objects.exists() for model in (User, Question))


def holds_other_tables() -> bool:
    ours = {"django_migrations", str(settings.CACHES["default"]["LOCATION"])}
    return not set(connection.introspection.table_names()) <= ours | {
        *connection.introspection.django_table_names()
    }


def upload_names() -> set[str]:
    if Upload._meta.db_table not in connection.introspection.table_names():
        return set()
    return set(Upload.objects.filter(removed_at=None).values_list("name", flat=True))
