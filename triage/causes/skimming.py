"""Parses only the causes that a post's error could match, for commands that must start at once.

A cause is passed over only if its `[[when]]` tables are plainly written and each asks for a class or for
words that the error lacks. Any other is parsed, so that skimming can cost time but never a match.
"""

import json
import re
from functools import cache
from pathlib import Path

from pastes.model import Reading
from triage.causes.entries import Catalogue
from triage.causes.loader import CATALOGUE, parse_file, read_files
from triage.causes.patterns import needed_words
from triage.causes.subject import Post, Subject

# A TOML string on one line:   '''it's'''   'it'   "it's \\d"
_STRING = r"'''(?>(?:[^'\n]++|'(?!''(?!')))*)'''|'[^'\n]*+'|\"(?>(?:[^\"\\\n]++|\\[\"\\])*)\""
_WHEN = re.compile(r"\n\[\[when\]\]((?>(?:\n(?!\[).*+)*))")
_FIELD = re.compile(rf"\n(message|types) = ({_STRING}|\[(?>(?:\s*+(?:{_STRING}),?)+)\s*+\])(?=\n|\Z)")
_HEADING = re.compile(r"\[\[\W*when")
_STRINGS = re.compile(_STRING)

_parse_file = cache(parse_file)


def skim_catalogue(reading: Reading, folder: Path = CATALOGUE) -> Catalogue:
    post = Post(reading)
    errors = [reading.error, *Subject(post, reading.error).chain]
    messages = b"\n".join(Subject(post, error).message for error in errors).lower()
    files = (file for file, words in _words_by_file(folder).items() if any(map(messages.__contains__, words)))
    return Catalogue(tuple(_parse_file(*file) for file in files), digest="")


def skim_words(text: str) -> set[bytes]:
    """A message that matches the cause holds one of these. Every message holds the empty one."""
    front = text.partition("\n+++\n")[0]
    tables = _WHEN.findall(front)
    if not tables or len(tables) != len(_HEADING.findall(front)):
        return {b""}
    return {word for table in tables for word in _words_of(table)}


def _words_of(table: str) -> list[bytes]:
    fields = {name: map(_unquoted, _STRINGS.findall(value)) for name, value in _FIELD.findall(table)}
    if "message" in fields:
        return [word for source in fields["message"] for word in needed_words(source)]
    if "types" in fields and "message" not in table:  # a message that is searched starts with its class
        return [name.encode().lower() for name in fields["types"]]
    return [b""]


def _unquoted(string: str) -> str:
    return str(json.loads(string, strict=False)) if string.startswith('"') else string.strip("'")


@cache
def _words_by_file(folder: Path) -> dict[tuple[str, str], set[bytes]]:
    return {(name, text): skim_words(text) for name, text in read_files(folder).items()}
