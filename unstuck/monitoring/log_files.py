"""Keeps the logs from filling the disk."""

import fcntl
import shutil
from pathlib import Path

LARGEST_BYTES = 20 * 2**20


def trim_logs(folder: Path) -> None:
    for log in folder.glob("*.log"):
        if log.stat().st_size > LARGEST_BYTES:
            _move_contents(log, log.with_name(f"{log.name}.1"))


def _move_contents(log: Path, older: Path) -> None:
    """Copied rather than renamed, since PostgreSQL and Redis go on appending to the file that they have."""
    with log.open("r+b") as source:
        fcntl.flock(source, fcntl.LOCK_EX)
        if log.stat().st_size <= LARGEST_BYTES:
            return  # another process came first
        try:
            with older.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        finally:
            source.truncate(0)  # on a full disk, room matters more than old lines
