"""Puts a backup in a forum's place."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.db import OperationalError, connection

from unstuck.backups import dumps, state
from unstuck.backups.archive import DATABASE, SECRET_KEY, UPLOADS, Archive, too_new
from unstuck.backups.making import make_backup
from unstuck.files import clear_drafts, sync, written_aside
from unstuck.home import Home, SetupError
from unstuck.monitoring import pulse
from unstuck.monitoring.heartbeats import sightings
from unstuck.monitoring.models import Heartbeat
from unstuck.stack import postgres, programs
from unstuck.stack.clients import provide_clients
from unstuck.stack.supervisor import AlreadyRunning, supervise

NEXT_BEAT_SECONDS = pulse.PAUSE_SECONDS + 3
LEAVING_SECONDS = 3  # the server lists a closed connection for a moment longer
OTHER_CONNECTIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()
        AND backend_type = 'client backend'
"""


def check_archive(archive: Archive) -> None:
    if state.unknown_migrations(archive.manifest.migrations):
        raise too_new(archive.path, archive.manifest.release)
    archive.verify()


def restore_backup(
    home: Home, archive: Archive, *, replace: bool, back_up: bool, say: Callable[[str], None]
) -> None:
    """Wherever it is interrupted, the database is the old one or the new one, and has its uploads."""
    check_archive(archive)
    with _stopped_forum(home, say), state.upkeep_lock():
        _require_no_connections()
        if os.environ.get("DATABASE_URL"):
            _require_no_heartbeat()
        saved: list[str] = []
        if state.holds_a_forum() or state.holds_other_tables():
            if not replace:
                raise SetupError("This forum holds data. Add --replace to back it up and then replace it.")
            saved = _back_up(home, say) if back_up else []
        elif not replace and _serves_another_database(home, archive):
            raise SetupError(
                f"{home.path} has served a forum whose database is not this one. Check DATABASE_URL, "
                "name an empty UNSTUCK_HOME, or add --replace to overwrite that forum's secret key."
            )
        try:
            _put_in_place(home, archive)
            for name in set(saved) - set(archive.manifest.uploads):
                (home.uploads / name).unlink(missing_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot restore into {home.path}: {error.strerror}.") from error


@contextmanager
def _stopped_forum(home: Home, say: Callable[[str], None]) -> Iterator[None]:
    """Keeps `unstuck up` from starting, and runs the private database, which is made if it is missing."""
    is_private = not os.environ.get("DATABASE_URL")
    # Before `supervise`, which would end a forum whose supervisor was killed.
    with suppress(OperationalError):
        _require_no_connections()
    connection.close()
    busy = f"`unstuck restore` is using the forum in {home.path}. Try again when it has finished."
    with ExitStack() as stack:
        try:
            supervisor = stack.enter_context(supervise(home, busy=busy))
        except AlreadyRunning as error:
            raise SetupError(f"Stop the forum before restoring. {error}") from error
        if is_private:
            programs.provide(home, say)
            postgres.start(home, supervisor)
        yield


def _require_no_connections() -> None:
    """Finds the forum's processes on other machines too."""
    deadline = time.monotonic() + LEAVING_SECONDS
    with connection.cursor() as cursor:
        while cursor.execute(OTHER_CONNECTIONS).fetchone()[0]:
            if time.monotonic() > deadline:
                raise SetupError("Stop the forum before restoring. Other processes are using its database.")
            time.sleep(0.1)


def _require_no_heartbeat() -> None:
    """An idle web server keeps no connection, and would acknowledge posts that the restore then erases."""
    if Heartbeat._meta.db_table not in connection.introspection.table_names():
        return
    before = set(Heartbeat.objects.values_list("part", "seen_at"))
    silence = min(sighting.seconds_ago for sighting in sightings().values())
    time.sleep(min(max(NEXT_BEAT_SECONDS - silence, 0), NEXT_BEAT_SECONDS))
    if beats := set(Heartbeat.objects.values_list("part", "seen_at")) - before:
        raise SetupError(f"Stop the forum before restoring. `unstuck {max(beats)[0]}` still runs somewhere.")


def _serves_another_database(home: Home, archive: Archive) -> bool:
    """As when DATABASE_URL is missing from the operator's shell, or names a scratch database."""
    keys = archive.members.read(SECRET_KEY).decode(errors="replace").splitlines()
    return home.has_served() and not state.applied_migrations() and home.secret_key() not in keys


def _back_up(home: Home, say: Callable[[str], None]) -> list[str]:
    try:
        backup = make_backup(home, label="before-restore")
    except SetupError as error:
        raise SetupError(
            f"{error} Nothing was replaced. To restore without a backup, add --no-backup."
        ) from error
    say(f"Backed up the present forum to {backup.path}")
    return backup.manifest.uploads


def _put_in_place(home: Home, archive: Archive) -> None:
    """Uploads go first: their names are random, so they can lie unseen beside the old forum's."""
    server = state.server_major()
    clients = provide_clients(home, major=max(server, archive.manifest.postgres))
    home.uploads.mkdir(mode=0o700, exist_ok=True)
    clear_drafts(home.uploads)
    clear_drafts(home.path)
    added = [home.uploads / name for name in archive.manifest.uploads if not (home.uploads / name).exists()]
    with written_aside(home.secret_key_file) as key:
        try:
            archive.copy(SECRET_KEY, key)
            key.flush()  # a full disk must show before the database changes
            for name in archive.manifest.uploads:
                with written_aside(home.uploads / name) as image:
                    archive.copy(UPLOADS + name, image)
            sync(home.uploads)
            with archive.members.open(DATABASE) as sql:
                dumps.load(clients, sql, server=server)
        except (OSError, SetupError):
            for path in added:
                path.unlink(missing_ok=True)
            raise
    sync(home.path)
