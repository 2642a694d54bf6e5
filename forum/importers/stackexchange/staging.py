"""Holds a dump's rows in a SQLite file, since an answer or a comment may come long after its question."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from forum.importers.fields import Fields
from forum.importers.records import Problem, Unreadable

TABLES = ("posts", "posthistory", "comments", "postlinks", "users")  # posts first: they say what is wanted
QUESTION, ANSWER = 1, 2
BODY_REVISIONS = (2, 5, 8)
DUPLICATE = 3
SAMPLED = 2_000  # the first questions, whatever their tags: they tell which site the dump is from
SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE rows (kind TEXT, owner INTEGER, id INTEGER, place TEXT, data TEXT);
    CREATE UNIQUE INDEX by_owner ON rows (kind, owner, id);
    CREATE TABLE posts (id INTEGER PRIMARY KEY);
    CREATE TABLE problems (place TEXT, reason TEXT);
"""


@dataclass(frozen=True)
class Row:
    where: str
    fields: Fields


def tags_in(post: Fields) -> list[str]:
    return re.findall(r"[^<>|\s]+", post.text("Tags"))  # <a><b>, or |a|b| in newer dumps


class Stage:
    """Rows are filed by kind under their owner: an answer under its question, a comment under its post."""

    def __init__(self, path: Path, wanted: Callable[[list[str]], bool]) -> None:
        self.database = sqlite3.connect(path)
        self.database.executescript(SCHEMA)
        self.wanted = wanted
        self.unwanted = 0
        self.sample: list[Fields] = []

    def close(self) -> None:
        self.database.close()

    def add(self, table: str, where: str, attributes: dict[str, str] | Unreadable) -> None:
        try:
            if isinstance(attributes, Unreadable):
                raise attributes
            row = Fields(attributes)
            if filed := self._file(table, row):
                values = (*filed, where, json.dumps(attributes))
                self.database.execute("INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?, ?)", values)
        except Unreadable as reason:
            self.database.execute("INSERT INTO problems VALUES (?, ?)", (where, str(reason)))

    def _file(self, table: str, row: Fields) -> tuple[str, int, int] | None:
        """The kind, owner and id of a row that is worth keeping."""
        row.id("Id")
        row_id = row.number("Id")
        if table == "posts":
            return self._file_post(row, row_id)
        if table == "users":
            return "user", row_id, 0
        post_id = row.number("PostId")
        if not self._has_post(post_id):
            return None
        if table == "comments":
            return "comment", post_id, row_id
        if table == "posthistory" and row.number("PostHistoryTypeId") in BODY_REVISIONS:
            earlier = self.one("markdown", post_id)
            is_latest = not earlier or earlier.text("CreationDate") <= row.text("CreationDate")
            return ("markdown", post_id, 0) if is_latest else None
        if table == "postlinks" and row.number("LinkTypeId") == DUPLICATE:
            return "original", post_id, row_id
        return None

    def _file_post(self, row: Fields, post_id: int) -> tuple[str, int, int] | None:
        row.id("PostTypeId")
        kind, parent = row.number("PostTypeId"), row.number("ParentId")
        if kind == QUESTION and len(self.sample) < SAMPLED:
            self.sample.append(row)
        if kind == QUESTION and not self.wanted(tags_in(row)):
            self.unwanted += 1
            self.database.execute(
                "INSERT OR IGNORE INTO rows (kind, owner, id) VALUES ('unwanted', ?, 0)", [post_id]
            )
            return None
        if kind not in (QUESTION, ANSWER) or (kind == ANSWER and self._is_unwanted(parent)):
            return None
        self.database.execute("INSERT OR IGNORE INTO posts VALUES (?)", [post_id])
        return ("question", 0, post_id) if kind == QUESTION else ("answer", parent, post_id)

    def _has_post(self, post_id: int) -> bool:
        return bool(self._count("posts WHERE id = ?", post_id))

    def _is_unwanted(self, question_id: int) -> bool:
        return bool(self._count("rows WHERE kind = 'unwanted' AND owner = ?", question_id))

    def _count(self, rows: str, *parameters: int) -> int:
        return int(self.database.execute(f"SELECT count(*) FROM {rows}", parameters).fetchone()[0])

    def count_questions(self) -> int:
        return self._count("rows WHERE kind = 'question'")

    def count_orphans(self) -> int:
        """Answers whose question is not in the dump."""
        return self._count(
            "rows WHERE kind = 'answer' AND owner NOT IN posts"
            " AND owner NOT IN (SELECT owner FROM rows WHERE kind = 'unwanted')"
        )

    def rows(self, kind: str, owner: int = 0) -> Iterator[Row]:
        query = "SELECT place, data FROM rows WHERE kind = ? AND owner = ? ORDER BY id"
        for place, data in self.database.execute(query, (kind, owner)):
            yield Row(place, Fields(json.loads(data)))

    def one(self, kind: str, owner: int) -> Fields | None:
        return next((row.fields for row in self.rows(kind, owner)), None)

    def problems(self) -> Iterator[Problem]:
        return (Problem(*row) for row in self.database.execute("SELECT place, reason FROM problems"))
