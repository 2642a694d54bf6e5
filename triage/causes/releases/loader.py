"""Reads the tables when first needed, and refuses a malformed file with its name and the field at fault."""

import hashlib
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from triage.causes.fields import CatalogueError, FieldError, Fields, T, https_address
from triage.causes.patterns import Pattern
from triage.causes.releases.model import Architecture, Change, Fit, Tables, Toolkit
from triage.causes.versions import NUMBERS, VersionRange
from triage.causes.wording import VALUE_LENGTH

FOLDER = Path(__file__).parent

_NAME = re.compile(r"(?P<name>\w+(?:\.\w+)*)|(?P<callee>(?:[\w*]+\.)?[\w*]+)\((?P<keyword>\w+)=\)")


@cache
def load_tables(folder: Path = FOLDER) -> Tables:
    changes: dict[tuple[str, str], Change] = {}
    aliases: dict[str, str] = {}
    for path in sorted(folder.glob("changes/*.toml")):
        with _opened(folder, path) as fields:
            listed = fields.table("aliases")
            aliases |= {name: listed.one(name, str) for name in listed.names()}
            for heading in ("removed", "added"):
                for row in fields.tables(heading):
                    _add_changes(changes, row, package=path.stem, is_removal=heading == "removed")
    return Tables(
        changes=tuple(changes.values()),
        aliases=aliases,
        fits=_rows(folder, "fits.toml", "fit", _read_fit),
        architectures=_rows(folder, "gpus.toml", "architecture", _read_architecture),
        toolkits=_rows(folder, "drivers.toml", "toolkit", _read_toolkit),
    )


@cache
def digest(folder: Path = FOLDER) -> str:
    """Changes with any table, and parses none."""
    files = (path.name.encode() + path.read_bytes() for path in sorted(folder.rglob("*.toml")))
    return hashlib.sha256(b"\0".join(files)).hexdigest()[:10]


@contextmanager
def _opened(folder: Path, path: Path) -> Iterator[Fields]:
    try:
        fields = Fields(tomllib.loads(path.read_text(encoding="utf-8")))
        yield fields
        fields.finish()
    except (FieldError, OSError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CatalogueError(f"{path.relative_to(folder).as_posix()}: {error}") from error


def _rows(folder: Path, file: str, heading: str, read: Callable[[Fields], T]) -> tuple[T, ...]:
    rows = []
    with _opened(folder, folder / file) as fields:
        for row in fields.tables(heading):
            rows.append(read(row))
            row.finish()
    return tuple(rows)


def _add_changes(
    changes: dict[tuple[str, str], Change], row: Fields, *, package: str, is_removal: bool
) -> None:
    release, source = row.optional("release", _release) or "", row.one("source", _address)
    names = _filled(row, "names")
    for written in names.names():
        if not (parts := _NAME.fullmatch(written)):
            raise names.error(written, "must look like package.name, Class.name or function(keyword=)")
        name, keyword = parts["name"] or parts["callee"], parts["keyword"] or ""
        if (name, keyword) in changes:
            raise names.error(written, f"is listed already, for {changes[name, keyword].package}")
        instead = names.one(written, _code)
        changes[name, keyword] = Change(package, name, keyword, is_removal, release, instead, source)
    row.finish()


def _read_fit(row: Fields) -> Fit:
    package, partner = row.one("package", str), row.one("partner", str)
    change = row.optional("change", str) or partner
    if change not in (package, partner):
        raise row.error("change", f"must be {package} or {partner}")
    listed = _filled(row, "releases")
    releases = []
    for own in listed.names():
        try:
            releases.append((VersionRange.parse(own), listed.one(own, VersionRange.parse)))
        except ValueError as error:
            raise listed.error(own, str(error)) from error
    return Fit(package, partner, change == package, tuple(releases), row.one("source", _address))


def _read_architecture(row: Fields) -> Architecture:
    return Architecture(
        name=row.one("name", str),
        capability=row.one("capability", _release),
        cards=row.many("cards", lambda card: Pattern(rf"\b(?:{card})\b")),
        first_cuda=row.optional("first_cuda", _release) or "",
        last_cuda=row.optional("last_cuda", _release) or "",
        first_torch=row.optional("first_torch", _release) or "",
        last_torch_cuda=row.optional("last_torch_cuda", _release) or "",
        source=row.one("source", _address),
    )


def _read_toolkit(row: Fields) -> Toolkit:
    driver = row.one("driver", _release)
    oldest = row.optional("oldest_driver", _release) or driver
    return Toolkit(row.one("cuda", _release), driver, oldest, row.one("source", _address))


def _filled(row: Fields, name: str) -> Fields:
    table = row.table(name)
    if not table.names():
        raise row.error(name, "is missing")
    return table


def _release(text: str) -> str:
    if not NUMBERS.fullmatch(text):
        raise ValueError("must be a number such as 2.6")
    return text


def _address(text: str) -> str:
    return _code(https_address(text))


def _code(text: str) -> str:
    if len(text) > VALUE_LENGTH or "`" in text or "\n" in text:
        raise ValueError(f"must be one line of at most {VALUE_LENGTH} characters, with no backticks")
    return text
