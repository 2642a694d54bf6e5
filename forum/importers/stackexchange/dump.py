"""Finds the tables of each dump among files and archives, and streams them onto the stage."""

import lzma
import re
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import py7zr
from py7zr.exceptions import ArchiveError, PasswordRequired
from py7zr.io import NullIO, Py7zIO, WriterFactory

from forum.importers.context import Context
from forum.importers.files import CHUNK, File
from forum.importers.naming import STACK_EXCHANGE
from forum.importers.records import OTHER_TAGS, Item, Problem, Skipped, Unreadable
from forum.importers.stackexchange.rows import RowReader
from forum.importers.stackexchange.staging import TABLES, Stage
from forum.importers.stackexchange.threads import Threads

# The largest site has an archive for each table: stackoverflow.com-Posts.7z
TABLE_IN_NAME = re.compile(r"-?(?:posts|posthistory|postlinks|comments|users|votes|tags|badges)\.7z$")
UNUSED_TABLES = {"votes.xml", "tags.xml", "badges.xml"}
ROOT = re.compile(r"<(\w+)[\s>/]")


@dataclass(frozen=True)
class Table:
    file: File
    member: str = ""  # in an archive
    size: int = 0

    @property
    def name(self) -> str:
        return f"{self.file.name}/{self.member}" if self.member else self.file.name


def is_part(file: File) -> bool:
    return file.suffix in (".xml", ".7z")


def read(files: list[File], context: Context) -> Iterator[Item]:
    """Loose files in one folder are one dump, and so are archives that differ only in their table."""
    dumps: dict[Path, dict[str, list[Table]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        try:
            tables = list(_tables_in(file))
        except Unreadable as reason:
            yield Problem(file.name, str(reason))
            continue
        place = Path(file.name).absolute().parent
        if file.suffix == ".7z":
            place /= TABLE_IN_NAME.sub("", file.base_name)
        for kind, table in tables:
            dumps[place / Path(table.member).parent][kind].append(table)
        if not tables:
            yield Skipped("Stack Exchange tables that hold no threads")
    for place, dump in dumps.items():
        if "posts" in dump:
            yield from _read_dump(dump, context.site or _named_site(place), context)
        else:
            names = ", ".join(table.name for tables in dump.values() for table in tables)
            yield Problem(names, "a Stack Exchange dump needs its Posts.xml; name the folder that holds them")


def _tables_in(file: File) -> Iterator[tuple[str, Table]]:
    if file.suffix == ".7z":
        with _archive(file) as archive:
            members = {each.filename: each.uncompressed for each in archive.list()}
        if not any(Path(member).suffix.lower() == ".xml" for member in members):
            raise Unreadable("this archive holds no Stack Exchange dump")
        for member, size in members.items():
            if (name := Path(member.lower())).suffix == ".xml" and name.stem in TABLES:
                yield name.stem, Table(file, member, size)
    elif file.base_name not in UNUSED_TABLES:
        roots = (name.lower() for name in ROOT.findall(file.start()))
        kind = next((name for name in [*roots, Path(file.base_name).stem] if name in TABLES), None)
        if kind is None:
            raise Unreadable("this XML is not a table of a Stack Exchange dump")
        yield kind, Table(file)


def _named_site(place: Path) -> str:
    """Dumps are published under their site's name."""
    names = (STACK_EXCHANGE.match(part.lower()) for part in reversed(place.parts[-2:]))
    return next((f"https://{name[0]}" for name in names if name), "")


def _read_dump(dump: dict[str, list[Table]], site: str, context: Context) -> Iterator[Item]:
    with (
        tempfile.TemporaryDirectory(dir=context.scratch) as folder,
        closing(Stage(Path(folder, "stage.sqlite3"), context.wanted)) as stage,
    ):
        for kind in TABLES:
            for table in dump[kind]:
                try:
                    _stage_table(kind, table, stage, context)
                except Unreadable as reason:
                    yield Problem(table.name, str(reason))
                except sqlite3.OperationalError as error:
                    yield Problem(table.name, f"it cannot be staged in {context.scratch.parent}: {error}")
                    return
        yield from stage.problems()
        yield Skipped(OTHER_TAGS, stage.unwanted)
        yield Skipped("answers whose question is not in the dump", stage.count_orphans())
        yield from Threads(stage, site, context)


def _stage_table(kind: str, table: Table, stage: Stage, context: Context) -> None:
    reader = RowReader(lambda line, row: stage.add(kind, f"{table.name}, line {line}", row))
    progress = partial(context.progress, f"Reading {Path(table.name).name}")
    if table.member:
        with _archive(table.file) as archive:
            archive.extract(targets=[table.member], factory=_Feeder(reader, table.size, progress))
    else:
        with table.file.open() as (text, fraction):
            while chunk := text.read(CHUNK):
                reader.feed_text(chunk)
                progress(fraction())
    reader.close()


@contextmanager
def _archive(file: File) -> Iterator[py7zr.SevenZipFile]:
    try:
        # Given a path, py7zr would unpack in threads, which cannot use the stage or be interrupted.
        with file.path.open("rb") as stream, py7zr.SevenZipFile(stream) as archive:
            yield archive
    except PasswordRequired as error:
        raise Unreadable("this archive needs a password; unpack it first") from error
    except (ArchiveError, lzma.LZMAError, EOFError, OSError, UnicodeError) as error:
        raise Unreadable(f"this is not a whole 7z archive ({error})") from error


class _Feeder(NullIO, WriterFactory):
    """Takes a member's bytes in place of a file, so that nothing is unpacked to disk."""

    def __init__(self, reader: RowReader, size: int, progress: Callable[[float], None]) -> None:
        self.reader = reader
        self.total = size
        self.progress = progress
        self.done = 0

    def create(self, filename: str) -> Py7zIO:
        return self

    def write(self, data: bytes | bytearray) -> int:
        for start in range(0, len(data), CHUNK):
            self.reader.feed(bytes(data[start : start + CHUNK]))
            self.progress((self.done + start) / self.total)
        self.done += len(data)
        return len(data)
