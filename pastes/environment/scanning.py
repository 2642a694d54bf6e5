"""How every source searches a post: in linear time, and with a bound on the work that matches can cause."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import re2

# A pattern that matches more often than this is meeting a log that repeats itself.
_MOST_MATCHES = 400
_TAIL = 30_000


class Mention(NamedTuple):
    """A place where a post may be giving a fact."""

    position: int
    name: str
    value: str
    weak: bool = False  # believed only if nothing firmer is known about the name


@dataclass(frozen=True)
class Post:
    """A post in two forms as long as the original, so that an offset means the same in each."""

    cased: str  # ASCII, with markup and the words of issue templates blanked out
    lower: str  # the same in lower case

    def before(self, position: int, width: int = 60) -> str:
        """The lower-case text that leads up to a position on its line."""
        return self.lower[max(0, position - width) : position].rpartition("\n")[2]


class Pattern:
    """A pattern for whole posts. RE2 finds the matches; `re`, which is quicker at groups, reads each one."""

    def __init__(self, source: str) -> None:
        self._source = source

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        """The first matches in an ASCII text and, if there are too many, the last ones too."""
        data = text.encode("ascii")
        spans = list(islice(self._spans(data, 0), _MOST_MATCHES))
        if len(spans) == _MOST_MATCHES:
            # People put their environment after the log as often as before it.
            tail = max(spans[-1][1], len(data) - _TAIL)
            spans += deque(self._spans(data, tail), maxlen=_MOST_MATCHES)
        for start, _ in spans:
            if match := self._reader.match(text, start):
                yield match

    def search(self, text: str) -> re.Match[str] | None:
        """The first match in an ASCII text."""
        found = self._finder.search(text.encode("ascii"))
        return self._reader.match(text, found.start()) if found else None

    def _spans(self, data: bytes, start: int) -> Iterator[tuple[int, int]]:
        return (match.span() for match in self._finder.finditer(data, start))

    @cached_property
    def _finder(self) -> "re2._Regexp":
        options = re2.Options()
        options.never_capture = True
        options.encoding = re2.Options.Encoding.LATIN1
        options.log_errors = False
        # RE2 keeps named groups even when told to capture nothing.
        return re2.compile(re.sub(r"\(\?P<\w+>", "(?:", self._source).encode(), options)

    @cached_property
    def _reader(self) -> re.Pattern[str]:
        return re.compile(self._source, re.ASCII)
