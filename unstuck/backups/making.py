"""Makes a backup, while the forum goes on."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from unstuck.backups import archive, dumps, state
from unstuck.files import DRAFT_SUFFIX, clear_drafts, sync, written_aside
from unstuck.home import Home, SetupError
from unstuck.stack.clients import provide_clients


@dataclass(frozen=True)
class Backup:
    path: Path
    manifest: archive.Manifest
    lost_uploads: set[str]  # the database names them, but their files were gone before the backup began


def make_backup(home: Home, target: Path | None = None, *, label: str = "unstuck") -> Backup:
    """`target` is a new file, or a folder (by default the home's) where `label` begins the file's name."""
    clients = provide_clients(home, major=state.server_major())
    with state.upkeep_lock():
        try:
            path = _choose_path(home, target, label)
            with written_aside(path) as file, archive.writing(file) as writer:
                manifest, lost = _fill(writer, home, clients)
            sync(path.parent)
            home.remember_backup()
        except OSError as error:
            raise SetupError(f"Cannot back up to {target or home.backups}: {_reason(error)}.") from error
    return Backup(path, manifest, lost)


def _choose_path(home: Home, target: Path | None, label: str) -> Path:
    if target is None:
        target = home.backups
        target.mkdir(mode=0o700, exist_ok=True)
        clear_drafts(target)
    if not target.is_dir():
        if target.exists():  # as when `backup` is typed for `restore`
            raise SetupError(f"{target} exists already. Name a new file, or a folder.")
        return target
    stem = f"{label}-{timezone.now():%Y%m%dT%H%M%SZ}"
    paths = (target / (f"{stem}_{number}.zip" if number > 1 else f"{stem}.zip") for number in count(1))
    return next(path for path in paths if not path.exists())


def _fill(writer: archive.Writer, home: Home, clients: Path) -> tuple[archive.Manifest, set[str]]:
    with _scratch_folder(home) as held:
        with _snapshot(home, held) as (snapshot, uploads, lost):
            time, migrations = timezone.now(), state.applied_migrations()
            with dumps.dump(clients, snapshot=snapshot) as sql:
                writer.add(archive.DATABASE, sql)
        for name in sorted(uploads):
            with (held / name).open("rb") as image:
                writer.add(archive.UPLOADS + name, image)
    keys = [settings.SECRET_KEY, *settings.OLD_SECRET_KEYS]  # `prepare` may not have encrypted anew yet
    writer.add(archive.SECRET_KEY, BytesIO("\n".join(keys).encode()))
    return writer.finish(time=time, postgres=state.server_major(), migrations=migrations), lost


@contextmanager
def _snapshot(home: Home, held: Path) -> Iterator[tuple[str, set[str], set[str]]]:
    """A snapshot of the database, the uploads that it names, now in `held`, and those that are lost.

    A file is written before its row commits and erased after its removal does. So a missing one was either
    removed since the snapshot, and a later snapshot will not name it, or is lost, and every snapshot will.
    """
    missed: set[str] = set()
    while True:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_export_snapshot()")
            [snapshot] = cursor.fetchone()
            names = state.upload_names()
            missing = {name for name in names if not _hold(home.uploads / name, held / name)}
            if missing <= missed:
                yield snapshot, names - missing, missing
                return
        missed = missing


def _hold(upload: Path, link: Path) -> bool:
    """A second name keeps the file, should the forum erase the first."""
    with suppress(FileNotFoundError):
        try:
            link.hardlink_to(upload)
        except OSError:
            if not link.exists():  # the file system has no links
                shutil.copyfile(upload, link)
    return link.exists()


@contextmanager
def _scratch_folder(home: Home) -> Iterator[Path]:
    """Among the uploads, which may have a file system of their own."""
    folder = home.uploads / ".backing-up"
    shutil.rmtree(folder, ignore_errors=True)
    home.uploads.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


def _reason(error: OSError) -> str:
    """Names the file, unless it is the backup's own draft."""
    is_another = error.filename and not str(error.filename).endswith(DRAFT_SUFFIX)
    return f"{error.strerror} ({error.filename})" if is_another else str(error.strerror)
