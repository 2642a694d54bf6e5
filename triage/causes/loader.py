"""Reads the catalogue, and refuses a malformed file with its name and the field at fault."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from triage.causes.conditions import SEARCHED, Condition
from triage.causes.documents import Fence, Section, split_front_matter, split_sections
from triage.causes.entries import Catalogue, Clue, Entry, Programs
from triage.causes.fields import CatalogueError, FieldError, Fields, T, blaming, https_address
from triage.causes.model import FAMILIES, Confidence
from triage.causes.patterns import Pattern
from triage.causes.proofs.environments import environments
from triage.causes.reasoners import REASONERS, Reasoner
from triage.causes.subject import BUILT_IN, VERSION_PREFIX
from triage.causes.versions import VersionRange
from triage.causes.wording import Wording

CATALOGUE = Path(__file__).with_name("catalogue")

_ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


@cache
def load_catalogue(folder: Path = CATALOGUE) -> Catalogue:
    entries: dict[str, Entry] = {}
    digest = hashlib.sha256()
    for name, text in read_files(folder).items():
        entry = parse_file(name, text)
        if entry.id in entries:
            raise CatalogueError(f"{name}: file name: is taken in {entries[entry.id].family}/")
        entries[entry.id] = entry
        digest.update(f"{name}\n{text}".encode())
    _check_replacements(entries)
    return Catalogue(tuple(entries.values()), digest.hexdigest()[:10])


def read_files(folder: Path) -> dict[str, str]:
    """Each file's text, by its path from the folder, in the order that breaks ties."""
    texts = {}
    for path in sorted(folder.rglob("*.md"), key=lambda path: path.parts):
        name = "/".join(path.parts[len(folder.parts) :])
        try:
            texts[name] = path.read_text(encoding="utf-8")
        except UnicodeDecodeError as error:
            raise CatalogueError(f"{name}: {error}") from error
    if not texts:
        raise CatalogueError(f"{folder} holds no causes")
    return texts


def parse_file(name: str, text: str) -> Entry:
    try:
        return _read_entry(text, family=Path(name).parent.name, id=Path(name).stem)
    except FieldError as error:
        raise CatalogueError(f"{name}: {error}") from error


def _read_entry(text: str, *, family: str, id: str) -> Entry:
    if family not in FAMILIES:
        raise FieldError("folder", f"must be one of {', '.join(FAMILIES)}")
    if not _ID.fullmatch(id):
        raise FieldError("file name", "must be lower-case words joined by hyphens")
    with blaming("front matter"):
        table, body = split_front_matter(text)
    with blaming("sections"):
        sections = split_sections(body)
    front = Fields(table)
    entry = Entry(
        id=id,
        family=family,
        title=front.one("title", _title),
        confidence=front.one("confidence", _confidence),
        docs=front.optional("docs", https_address) or "",
        source=front.optional("source", https_address) or "",
        when=tuple(_read_test(fields) for fields in front.tables("when")),
        unless=tuple(_read_test(fields) for fields in front.tables("unless")),
        reasoners=front.many("reasoners", _reasoner),
        needs=frozenset(front.many("needs", str)),
        clues=tuple(_read_clue(fields) for fields in front.tables("clue")),
        replaces=frozenset(front.many("replaces", str)),
        explanation=_take(sections, "Explanation", Wording.parse),
        fix=_take(sections, "Fix", Wording.parse),
        examples=_take(sections, "Example", _blocks),
        near_misses=_take(sections, "Near miss", _blocks),
        programs=_read_programs(front, sections),
    )
    front.finish()
    if sections:
        raise FieldError(f"## {min(sections)}", "is not part of the format")
    if not entry.when:
        raise FieldError("when", "is missing")
    _check_names(entry)
    return entry


def _read_condition(fields: Fields) -> Condition:
    versions = fields.table("versions")
    condition = Condition(
        types=frozenset(fields.many("types", str)),
        frameworks=frozenset(fields.many("frameworks", str)),
        patterns={part: fields.many(part, Pattern) for part in SEARCHED if part in fields},
        versions={name: versions.one(name, VersionRange.parse) for name in versions.names()},
    )
    fields.finish()
    return condition


def _read_test(fields: Fields) -> Condition:
    if not fields.names():
        raise fields.error("", "is empty, so it would hold for every post")
    return _read_condition(fields)


def _read_clue(fields: Fields) -> Clue:
    name = fields.one("name", str)
    confidence = fields.optional("confidence", _confidence)
    needs = frozenset(fields.many("needs", str))
    condition = _read_condition(fields) if needs else _read_test(fields)
    return Clue(name, condition, needs, confidence)


def _take(sections: dict[str, Section], heading: str, convert: Callable[[Section], T]) -> T:
    with blaming(f"## {heading}"):
        if heading not in sections:
            raise ValueError("is missing")
        return convert(sections.pop(heading))


def _read_programs(front: Fields, sections: dict[str, Section]) -> Programs | None:
    if "runs_on" not in front and not {"Wrong program", "Corrected program"} & sections.keys():
        return None
    wrong, corrected = _take(sections, "Wrong program", _block), _take(sections, "Corrected program", _block)
    return Programs(front.one("runs_on", _environment), wrong, corrected)


def _check_names(entry: Entry) -> None:
    """A misspelt value would only ever be unknown, and its sentence would vanish unnoticed."""
    known = set(BUILT_IN).union(*(condition.groups for condition in entry.when))
    for reasoner in entry.reasoners:
        _check_known("reasoners", reasoner.takes, known)
        known |= reasoner.gives
    for number, clue in enumerate(entry.clues, 1):
        _check_known(f"clue[{number}].needs", clue.needs, known)
        known |= {clue.name, *clue.condition.groups}
    _check_known("needs", entry.needs, known)
    _check_known("## Explanation", entry.explanation.names, known)
    _check_known("## Fix", entry.fix.names, known)


def _check_known(field: str, names: Iterable[str], known: set[str]) -> None:
    for name in sorted(names):
        if name not in known and not name.startswith(VERSION_PREFIX):
            raise FieldError(field, f"no group, reasoner or clue gives {name!r}")


def _check_replacements(entries: dict[str, Entry]) -> None:
    for entry in entries.values():
        for other in sorted(entry.replaces):
            if other not in entries or entry.id in entries[other].replaces:
                problem = f"{other!r} is no cause, or replaces this one"
                raise CatalogueError(f"{entry.family}/{entry.id}.md: replaces: {problem}")


def _title(text: str) -> str:
    if "{{" in text or "`" in text:
        raise ValueError("is plain text, with no placeholders or backticks")
    return text


def _confidence(text: str) -> Confidence:
    if text not in list(Confidence):
        raise ValueError("must be high, medium or low")
    return Confidence(text)


def _reasoner(name: str) -> Reasoner:
    if name not in REASONERS:
        raise ValueError(f"{name!r} is not one of {', '.join(REASONERS)}")
    return REASONERS[name]


def _environment(name: str) -> str:
    if name not in environments():
        raise ValueError(f"{name!r} is not one of {', '.join(environments())}")
    return name


def _blocks(section: Section) -> tuple[str, ...]:
    blocks = tuple(piece.content for piece in section if isinstance(piece, Fence))
    if not blocks:
        raise ValueError("needs a fenced block")
    return blocks


def _block(section: Section) -> str:
    first, *others = _blocks(section)
    if others:
        raise ValueError("takes only one fenced block")
    return first
