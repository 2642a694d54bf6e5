"""A backup's file: a ZIP archive of the database, the uploads, the secret key and a manifest."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from shutil import copyfileobj
from typing import IO, get_origin
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from unstuck.home import SetupError

FORMAT, FORMAT_VERSION = "unstuck-backup", 1
MANIFEST, DATABASE, SECRET_KEY, UPLOADS = "manifest.json", "database.sql", "secret-key", "uploads/"
MEMBER = re.compile(r"database\.sql|secret-key|uploads/\w[\w.-]{0,99}", re.ASCII)
CHUNK = 1 << 20
# What zipfile raises on spoiled bytes. A spoiled header can claim a password or an unknown compression.
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Manifest:
    format: str
    format_version: int
    release: str
    created_at: str
    postgres: int  # the server's major version
    migrations: list[str]  # such as "forum.0001_initial"
    sha256: dict[str, str]  # of every other member

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.created_at)

    @property
    def uploads(self) -> list[str]:
        return [name.removeprefix(UPLOADS) for name in self.sha256 if name.startswith(UPLOADS)]


class Writer:
    def __init__(self, members: ZipFile) -> None:
        self._members = members
        self._sha256: dict[str, str] = {}

    def add(self, name: str, source: IO[bytes]) -> None:
        digest = hashlib.sha256()
        with self._members.open(name, "w", force_zip64=True) as member:
            while chunk := source.read(CHUNK):
                digest.update(chunk)
                member.write(chunk)
        self._sha256[name] = digest.hexdigest()

    def finish(self, *, time: datetime, postgres: int, migrations: list[str]) -> Manifest:
        release = version("unstuck")
        manifest = Manifest(
            FORMAT, FORMAT_VERSION, release, time.isoformat(), postgres, migrations, self._sha256
        )
        self._members.writestr(MANIFEST, json.dumps(asdict(manifest), indent=2))
        return manifest


@contextmanager
def writing(file: IO[bytes]) -> Iterator[Writer]:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as members:
        yield Writer(members)


@dataclass(frozen=True)
class Archive:
    path: Path
    manifest: Manifest
    members: ZipFile

    def verify(self) -> None:
        """Reads every byte."""
        expected = self.manifest.sha256
        if odd := [name for name in [*self.members.namelist(), *expected] if not _belongs(name)]:
            raise SetupError(f"{self.path} holds {odd[0]!r}, which has no place in a backup.")
        if sorted(self.members.namelist()) != sorted({MANIFEST, DATABASE, SECRET_KEY, *expected}):
            raise SetupError(f"{self.path} is damaged: its files are not those that its manifest lists.")
        for name in sorted({DATABASE, SECRET_KEY, *expected}):
            if self._digest(name) != expected.get(name, ""):
                raise SetupError(f"{self.path} is damaged: {name} does not match its checksum.")

    def copy(self, name: str, target: IO[bytes]) -> None:
        with self.members.open(name) as member:
            copyfileobj(member, target, CHUNK)

    def _digest(self, name: str) -> str | None:
        digest = hashlib.sha256()
        try:
            with self.members.open(name) as member:
                while chunk := member.read(CHUNK):
                    digest.update(chunk)
        except (OSError, *DAMAGE):
            return None
        return digest.hexdigest()


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Reads only the manifest. `verify` checks the rest."""
    try:
        members = ZipFile(path)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    except DAMAGE as error:
        with path.open("rb") as file:
            began_as_one = DATABASE.encode() in file.read(64)  # the first member's header
        problem = "is cut short or damaged" if began_as_one else "is not an Unstuck backup"
        raise SetupError(f"{path} {problem}.") from error
    with members:
        yield Archive(path, _read_manifest(path, members), members)


def _read_manifest(path: Path, members: ZipFile) -> Manifest:
    damaged = SetupError(f"{path} is damaged: its manifest cannot be read.")
    try:
        given = json.loads(members.read(MANIFEST)) if MANIFEST in members.namelist() else None
    except (OSError, *DAMAGE) as error:
        raise damaged from error
    if not isinstance(given, dict) or given.get("format") != FORMAT:
        raise SetupError(f"{path} is not an Unstuck backup.")
    if given.get("format_version") != FORMAT_VERSION:
        raise too_new(path, given.get("release"))
    kinds = {field.name: get_origin(field.type) or field.type for field in fields(Manifest)}
    if not all(isinstance(given.get(name), kind) for name, kind in kinds.items()):  # type: ignore[arg-type]
        raise damaged
    manifest = Manifest(**{name: given[name] for name in kinds})
    try:
        datetime.fromisoformat(manifest.created_at)
    except ValueError as error:
        raise damaged from error
    return manifest


def too_new(path: Path, release: object) -> SetupError:
    return SetupError(f"{path} was made by a newer Unstuck ({release}). Install that release or a later one.")


def _belongs(name: str) -> bool:
    return name == MANIFEST or bool(MEMBER.fullmatch(name))
