"""What every format is read into."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, TypeAlias

OTHER_TAGS = "threads with none of the tags"


class Key(NamedTuple):
    """`source` is a format and, where it is known, a site: `jsonl`, `github:github.com/acme/trainer`.

    An input that names no site may be told from others by a mark of its own: `discourse~2021-03-04T05:06:07`.
    """

    source: str
    id: str

    @property
    def format(self) -> str:
        return self.source.partition("~")[0].partition(":")[0]

    @property
    def names_site(self) -> bool:
        return self.source.startswith(f"{self.format}:")


@dataclass(frozen=True)
class Author:
    key: Key
    name: str


@dataclass(kw_only=True)
class Message:
    """A question's text, an answer or a comment."""

    id: str = ""  # unique in its thread
    source: str = ""  # only in an export, whose ids are then unique in this source
    body: str
    html_base: str | None = None  # set where the body is HTML: the address that its links are relative to
    author: Author | None = None
    created: datetime | None = None
    score: int = 0
    url: str = ""
    licence: str = ""
    accepted: bool = False
    comments: list["Message"] = field(default_factory=list)


@dataclass(frozen=True)
class Merge:
    into: Key
    lends_answer: bool  # whether its accepted answer may stand in for one that `into` lacks


@dataclass(kw_only=True)
class Thread:
    key: Key
    where: str  # for reports: "threads.jsonl, line 12"
    title: str = ""
    opening: Message | None  # None where the input holds only answers
    answers: list[Message] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    tag_states: dict[str, str] = field(default_factory=dict)  # of those that no person chose
    completed: bool = False
    duplicate_of: str = ""
    merge: Merge | None = None
    merged_choice: Key | None = None  # the answer that it accepted, where that is a merged duplicate's
    closed: datetime | None = None
    closed_reason: str = ""
    locked: datetime | None = None
    is_fragment: bool = False  # a post saved apart from its thread, which another file may hold

    def messages(self) -> Iterator[Message]:
        for message in [self.opening, *self.answers] if self.opening else self.answers:
            yield message
            yield from message.comments


@dataclass(frozen=True)
class Problem:
    """Something that should have come in, and did not."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


@dataclass(frozen=True)
class Skipped:
    """Something that is rightly left out. The summary counts these by `what`."""

    what: str
    count: int = 1


class Unchanged:
    """A thread that was not fetched, since its site's listing shows nothing new."""


Item: TypeAlias = Thread | Problem | Skipped | Unchanged


class Unreadable(Exception):
    """Why a record, or the rest of an input, cannot be read. Whoever knows the place makes it a Problem."""
