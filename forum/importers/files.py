"""Opens a file as text, however it was compressed or saved."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from forum.importers.records import Unreadable

CHUNK = 65_536
DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
COMPRESSED = re.compile(r"\.(?:gz|bz2|xz)$")
UNDECODED = re.compile("[\udc80-\udcff]")  # what `surrogateescape` makes of a byte that is not UTF-8
NOT_UTF8 = "it is not UTF-8; save it again as UTF-8"


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # as the user gave it, since a download or a pipe has a scratch path

    @property
    def base_name(self) -> str:
        return COMPRESSED.sub("", Path(self.name).name.lower())

    @property
    def suffix(self) -> str:
        return Path(self.base_name).suffix

    def start(self) -> str:
        """Enough to recognise it by. Damage further on is left for its reader to find and report."""
        start = ""
        try:
            with self.open() as (text, _):
                while piece := text.readline(CHUNK - len(start)):
                    start += piece
        except Unreadable:
            if not start:
                raise
        return start

    @contextmanager
    def open(self) -> Iterator[tuple[TextIO, Callable[[], float]]]:
        """Gives the text, and a function that says what fraction of it has been read."""
        try:
            size = self.path.stat().st_size or 1
            with self.path.open("rb") as raw:
                start = raw.peek()
                opener = next(
                    (each for magic, each in DECOMPRESSORS.items() if start.startswith(magic)), None
                )
                data = opener(raw) if opener else raw
                with io.TextIOWrapper(data, encoding_of(data.peek(4)), "surrogateescape") as text:
                    yield text, lambda: raw.tell() / size
        except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, UnicodeError) as error:
            raise Unreadable(f"it is damaged or cut short ({error})") from error
        except OSError as error:
            raise Unreadable(error.strerror or str(error)) from error


def encoding_of(start: bytes) -> str:
    """PowerShell's `>` writes UTF-16."""
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
