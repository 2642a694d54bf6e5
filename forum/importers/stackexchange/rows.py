"""Splits a table's XML into rows as its bytes arrive.

Each row is parsed alone. So a bad row costs only itself, and no DOCTYPE, with its entities, reaches a parser.
"""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from xml.etree.ElementTree import ParseError, fromstring
from xml.parsers.expat import ErrorString

from forum.importers.files import NOT_UTF8, UNDECODED, encoding_of
from forum.importers.records import Unreadable

LONGEST_ROW = 50_000_000
# XML allows no "<" in an attribute, so the next one ends a row.
PIECE = re.compile(r"<!--.*?-->|<(?!!--)[^<]*(?=<)|[^<]+", re.DOTALL)
ROW = re.compile(r"<row[\s/]")
END = re.compile(r"</\w+\s*>\s*|<(?!row)\w+\s*/>\s*")
# Dumps hold what XML forbids: a terminal's control characters, and an emoji as two surrogates.
FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0*(1?[0-9A-F]);|&#0*([12]?\d|3[01]);|(?:&#xD[89A-F][0-9A-F]{2};)+",
    re.IGNORECASE,
)
STAND_IN = 0xFDD0  # the first of 32 noncharacters, which carry the control characters through the parser
RESTORE = {STAND_IN + code: code for code in range(32)}


class RowReader:
    def __init__(self, on_row: Callable[[int, dict[str, str] | Unreadable], None]) -> None:
        self.on_row = on_row  # takes a line number too
        self.decoder: codecs.IncrementalDecoder | None = None
        self.pending = ""
        self.line = 1

    def feed(self, data: bytes) -> None:
        self.decoder = self.decoder or codecs.getincrementaldecoder(encoding_of(data))("surrogateescape")
        self.feed_text(self.decoder.decode(data))

    def feed_text(self, text: str) -> None:
        text, at = self.pending + text, 0
        while piece := PIECE.match(text, at):
            if ROW.match(piece[0]):
                self.on_row(self.line, _attributes(piece[0]))
            self.line += piece[0].count("\n")
            at = piece.end()
        self.pending = text[at:]
        if len(self.pending) > LONGEST_ROW:
            raise Unreadable(f"the row on line {self.line} has no end")

    def close(self) -> None:
        if ROW.match(self.pending) and self.pending.rstrip().endswith("/>"):
            self.on_row(self.line, _attributes(self.pending))
        if not END.fullmatch(self.pending):
            self.on_row(self.line, Unreadable("the file is cut short here"))


def _attributes(piece: str) -> dict[str, str] | Unreadable:
    row = piece if piece.rstrip().endswith("/>") else f"{piece}</row>"
    with suppress(ParseError, UnicodeError):
        return fromstring(row).attrib
    if UNDECODED.search(row):
        return Unreadable(NOT_UTF8)
    try:
        element = fromstring(FORBIDDEN.sub(_allowed, row))
    except ParseError as error:
        return Unreadable(f"not XML that can be read: {ErrorString(error.code)}")
    return {name: value.translate(RESTORE) for name, value in element.items()}


def _allowed(found: re.Match[str]) -> str:
    if found[1] or found[2]:
        code = int(found[1], 16) if found[1] else int(found[2])
        return found[0] if chr(code) in "\t\n\r" else chr(STAND_IN + code)
    if len(found[0]) == 1:
        return chr(STAND_IN + ord(found[0]))
    units = bytes.fromhex("".join(re.findall(r"x(\w+)", found[0], re.IGNORECASE)))
    return units.decode("utf-16-be", "replace")
