"""UNSTUCK_HOME: the one folder that holds all of a forum's state."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from unstuck.files import sync

DEFAULT_PORT = 8000
# A socket's path must fit in 104 bytes on macOS and 107 on Linux, with "/postgres/.s.PGSQL.5432".
LONGEST_SOCKET_FOLDER = 78


class SetupError(Exception):
    """Something that the operator has to put right, said in one line."""


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def locate(cls) -> Self:
        if named := os.environ.get("UNSTUCK_HOME"):
            return cls(Path(named).expanduser().resolve())
        if os.geteuid() == 0:
            # PostgreSQL refuses root, and the account that it runs under cannot enter root's home.
            return cls(Path("/var/lib/unstuck"))
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        return cls(data.resolve() / "unstuck")

    @property
    def programs(self) -> Path:
        named = os.environ.get("UNSTUCK_PROGRAMS")
        return Path(named).expanduser().resolve() if named else self.path / "programs"

    @property
    def postgres(self) -> Path:
        return self.path / "postgres"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def run(self) -> Path:
        return self.path / "run"

    @property
    def static(self) -> Path:
        return self.path / "static"

    @property
    def uploads(self) -> Path:
        return self.path / "uploads"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def clients(self) -> Path:
        return self.path / "clients"

    @property
    def secret_key_file(self) -> Path:
        return self.path / "secret-key"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def sockets(self) -> Path:
        path = os.fsencode(self.run)
        if len(path) <= LONGEST_SOCKET_FOLDER and b"," not in path:  # libpq splits a host at commas
            return self.run
        return Path("/tmp", f"unstuck-{hashlib.sha256(path).hexdigest()[:16]}")

    @property
    def postgres_sockets(self) -> Path:
        return self.sockets / "postgres"

    @property
    def redis_socket(self) -> Path:
        return self.sockets / "redis/redis.sock"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.logs.mkdir(mode=0o700, exist_ok=True)
            self.run.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"Cannot write to {self.path} ({error.strerror}). Name another folder in UNSTUCK_HOME."
            ) from error

    def secret_key(self) -> str:
        file = self.secret_key_file
        if not file.exists():
            # Linked into place, so that processes which start together agree on one whole key.
            with tempfile.NamedTemporaryFile("w", dir=self.path) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                file.hardlink_to(draft.name)
            sync(self.path)
        keys = file.read_text().strip().splitlines()
        if not keys:
            raise SetupError(f"{file} is empty. Put the forum's key back, or delete it to get a new one.")
        return keys[0]

    def stored_keys(self) -> list[str]:
        """One a line, the newest first. This makes none."""
        with suppress(OSError):
            return self.secret_key_file.read_text().strip().splitlines()
        return []

    def address(self) -> str:
        """Where people reach the site: as configured, or else where it last listened."""
        if public := os.environ.get("UNSTUCK_URL"):
            return public.rstrip("/")
        with suppress(FileNotFoundError):
            return (self.run / "address").read_text()
        return f"http://127.0.0.1:{DEFAULT_PORT}"

    def remember_address(self, address: str) -> None:
        (self.run / "address").write_text(address)

    def has_served(self) -> bool:
        return (self.run / "address").exists()

    def last_backup(self) -> datetime | None:
        """When one was last made from this home, wherever it was written."""
        with suppress(FileNotFoundError):
            return datetime.fromtimestamp((self.path / "last-backup").stat().st_mtime, UTC)
        return None

    def remember_backup(self) -> None:
        (self.path / "last-backup").touch()
