"""The few files that the terminal commands keep, for their user's eyes only."""

import os
import tempfile
from pathlib import Path


def user_folder(variable: str, default: str) -> Path:
    base = os.environ.get(variable) or os.path.expanduser(f"~/{default}")  # noqa: PTH111 (Path's may raise)
    return Path(base) / "unstuck"


def write_privately(path: Path, text: str) -> None:
    """The file has mode 600 from its first moment, and is never there in part."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
