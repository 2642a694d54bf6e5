"""Regular expressions that meet users' text. They run on re2, in time linear in its length."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

import re2

from triage.causes.model import Findings

EVIDENCE_LENGTH = 240
_LEAD_IN = 80  # how much of a long line to keep before the match

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.case_sensitive = False  # people retype messages

_GROUP_NAME = re.compile(r"\(\?P<(\w+)>")
# An escape or a character class, to be left alone, or else a space.
_SPACE = re.compile(r"(?P<kept>\\.|\[(?:\\.|[^\]\\])*\])| ")
# Letters that no quantifier makes optional; a group's ends; a bar; or else an escape or a character class.
_TOKEN = re.compile(
    r"([A-Za-z]+(?![?*{]))|(\((?:\?(?:P?<\w+>|[\w-]*:?))?|\)[?*{]?|\|)"
    r"|\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\x..|\\[pP]?.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]",
    re.DOTALL,
)
_STRAIGHT_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}


def searchable(text: str) -> bytes:
    """Text as patterns see it. re2 reads UTF-8, so encoding once saves doing so for each search."""
    for curly, straight in _STRAIGHT_QUOTES.items():
        text = text.replace(curly, straight)
    return text.encode(errors="replace")


def needed_words(source: str) -> tuple[bytes, ...]:
    """Words of which any match holds one, in lower case: the longest that each alternative must have."""
    outer: list[tuple[list[str], list[str], int]] = []
    earlier: list[str] = []  # of this group's earlier alternatives
    best, length = [""], 0  # of the present one, and the shortest among them
    for word, mark in _TOKEN.findall(source):
        if len(word) > length:
            best, length = [word], len(word)
        elif mark == "|":
            earlier, best, length = earlier + best, [""], 0
        elif mark.startswith("("):
            outer.append((earlier, best, length))
            earlier, best, length = [], [""], 0
        elif mark and outer:
            inner = earlier + best
            earlier, best, length = outer.pop()
            if mark == ")" and (shortest := min(map(len, inner))) > length:
                best, length = inner, shortest
    return tuple(word.lower().encode() for word in earlier + best)


class Pattern:
    """Parsed at once, to refuse a bad one, and compiled when first used: most never are."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.groups: list[str] = _GROUP_NAME.findall(source)
        try:
            re2.Set.SearchSet(_OPTIONS).Add(source)  # re2's only way to parse without compiling
        except re2.error:
            self._compile()

    @cached_property
    def _regex(self) -> "re2._Regexp":
        return self._compile()

    @cached_property
    def words(self) -> tuple[bytes, ...]:
        """Any match holds one of these. Looking for them first spares nearly every search and compilation."""
        return needed_words(self.source)

    def _compile(self) -> "re2._Regexp":
        # Terminals and forums wrap lines, so a space stands for any white space.
        source = _SPACE.sub(lambda found: found["kept"] or r"(?:\s+)", self.source)
        # Alternatives may share a group's name, but re2 would report only the first of them.
        source = _GROUP_NAME.sub(lambda found: f"(?P<{found[1]}__{found.start()}>", source)
        try:
            return re2.compile(source.encode(), _OPTIONS)
        except re2.error as error:
            raise ValueError(f"{self.source!r} is not an re2 pattern: {_decode(error.args[0])}") from error

    def search(self, text: bytes) -> Findings | None:
        """The named groups of the first match, with its line as evidence."""
        lowered = _lower(text)
        if not any(map(lowered.__contains__, self.words)):
            return None
        match = self._regex.search(text)
        return self._findings(match, text) if match else None

    def search_all(self, text: bytes) -> Iterator[Findings]:
        for match in self._regex.finditer(text):
            yield self._findings(match, text)

    def _findings(self, match: "re2._Match", text: bytes) -> Findings:
        caught = {_decode(name): value for name, value in match.groupdict().items() if value}
        values = {name.rpartition("__")[0]: _decode(value) for name, value in caught.items()}
        start, end = match.span()
        return Findings(values, (_line_at(text, start),), weight=min(end - start, EVIDENCE_LENGTH))


def search_any(patterns: Iterable[Pattern], text: bytes) -> Findings | None:
    """What the first pattern that matches finds."""
    for pattern in patterns:
        if found := pattern.search(text):
            return found
    return None


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


@lru_cache(maxsize=8)  # hundreds of patterns meet the same few parts of a post
def _lower(text: bytes) -> bytes:
    return text.lower()


def _line_at(text: bytes, position: int) -> str:
    start = text.rfind(b"\n", 0, position + 1) + 1
    end = text.find(b"\n", start)
    if end == -1:
        end = len(text)
    if end - start <= EVIDENCE_LENGTH or position - start <= _LEAD_IN:
        return shorten(_decode(text[start:end]).strip(), EVIDENCE_LENGTH)
    return shorten("…" + _decode(text[position - _LEAD_IN : end]).strip(), EVIDENCE_LENGTH)


def _decode(data: bytes) -> str:
    return data.decode(errors="ignore")  # a cut may fall inside a character
