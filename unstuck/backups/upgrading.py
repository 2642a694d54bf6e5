"""What comes before migrating: refusing a newer release's database, and backing up an older one's."""

from contextlib import suppress
from pathlib import Path

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from unstuck.backups import archive, state
from unstuck.backups.making import make_backup
from unstuck.home import Home, SetupError

LABEL = "before-upgrade"
KEPT = 3


def refuse_newer_database() -> None:
    if unknown := state.unknown_migrations(state.applied_migrations()):
        raise SetupError(
            f"A newer Unstuck has upgraded this database (migration {unknown[-1]}). Install that release "
            "again, or go back with `unstuck restore --replace` and the backup from before the upgrade."
        )


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def back_up_before_upgrade(home: Home) -> Path:
    try:
        backup = make_backup(home, label=LABEL)
    except SetupError as error:
        raise SetupError(
            f"{error} Nothing was migrated. To upgrade without a backup, add --no-backup."
        ) from error
    drop_old_backups(home, latest=backup.path)
    return backup.path


def drop_old_backups(home: Home, *, latest: Path) -> None:
    """Keeps one for each state of the schema, so that retrying a broken upgrade cannot push out the first."""
    manifests = {}
    for path in home.backups.glob(f"{LABEL}-*.zip"):
        with suppress(SetupError), archive.opened(path) as backup:
            manifests[path] = backup.manifest
    kept: list[list[str]] = []
    for path in sorted(manifests, key=lambda path: (path == latest, manifests[path].time), reverse=True):
        if len(kept) < KEPT and manifests[path].migrations not in kept:
            kept.append(manifests[path].migrations)
        else:
            path.unlink()
