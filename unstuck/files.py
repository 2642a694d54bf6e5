"""Files that appear whole or not at all, and outlast a power cut."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

DRAFT_SUFFIX = ".partial"


@contextmanager
def written_aside(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read the file. It takes its name once it is on the disk."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=DRAFT_SUFFIX)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Waits until a file's content, or a folder's new names, are on the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def clear_drafts(folder: Path) -> None:
    """A killed process leaves them."""
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        draft.unlink()
