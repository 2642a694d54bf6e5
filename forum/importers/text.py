"""A text file is one question. Its first line is the title, if it looks like one."""

import re
from collections.abc import Iterator

from forum import limits
from forum.importers.files import NOT_UTF8, UNDECODED, File
from forum.importers.naming import digest
from forum.importers.records import Item, Key, Message, Skipped, Thread, Unreadable
from pastes.secrets import make_storable

FORMAT = "text"
LONGEST = 20_000_000
HEADING = re.compile(r"#+ +|title: *", re.IGNORECASE)


def read(file: File) -> Iterator[Item]:
    with file.open() as (stream, _):
        text = stream.read(LONGEST + 1)
    if len(text) > LONGEST:
        raise Unreadable(f"a text file is one question, of at most {LONGEST:,} characters")
    if found := UNDECODED.search(text):
        raise Unreadable(f"{NOT_UTF8} (see line {text.count(chr(10), 0, found.start()) + 1})")
    text = re.sub(r"\A\s*\n", "", make_storable(text)).rstrip()
    if not text:
        yield Skipped("empty files")
        return
    title, body = _split(text)
    # Known by what it says, so that a file can be renamed and two folders can hold the same name.
    yield Thread(key=Key(FORMAT, digest(text)), where=file.name, title=title, opening=Message(body=body))


def _split(text: str) -> tuple[str, str]:
    """A first line that is part of the question stays there. A title is then made once secrets are out."""
    first, _, rest = text.partition("\n")
    heading = HEADING.match(first)
    stands_alone = not rest.partition("\n")[0].strip()
    if (heading or stands_alone) and rest and len(first) <= limits.TITLE and not first.startswith("```"):
        return first[heading.end() if heading else 0 :], re.sub(r"\A\s*\n", "", rest)
    return "", text
