"""Finds or downloads pg_dump and psql. A pg_dump refuses any server that is newer than itself."""

import os
import sys
from pathlib import Path

from unstuck.home import Home, SetupError
from unstuck.stack import programs

CLIENTS = ("pg_dump", "psql")


def provide_clients(home: Home, *, major: int) -> Path:
    """A folder with both programs, of that PostgreSQL major or a later one."""
    if found := find_clients(home, major=major):
        return found
    print(f"Downloading the pg_dump of PostgreSQL {major} (once only)", file=sys.stderr, flush=True)
    try:
        programs.download(home.clients, [f"postgresql {major}.*"])
    except programs.DownloadFailed as error:
        raise SetupError(
            f"Could not download pg_dump from conda-forge ({error}). "
            f"Check the network, or put the pg_dump and psql of PostgreSQL {major} or later on PATH."
        ) from error
    return home.clients / "bin"


def find_clients(home: Home, *, major: int) -> Path | None:
    folders = [home.programs / "bin", *map(Path, os.get_exec_path())]  # the system's own is often too old
    if programs.is_downloaded(home.clients, [f"postgresql {major}.*"]):
        folders.append(home.clients / "bin")
    for folder in folders:
        if all(programs.major_of(folder / name) >= major for name in CLIENTS):
            return folder
    return None
