"""Turns what the index found into threads to show, as they are at this moment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Left

from forum.access import listed_questions
from forum.arrays import among
from forum.models import Question
from forum.models.questions import SOLVED
from forum.prepared import prepared
from triage.models import Resemblance
from triage.similar.versions import Versions

OPENING_LENGTH = 200
OPENING_READ = 1500
MARKUP = re.compile(  # fences, images, the address of a link, quoted lines, headings and bold
    r"^ {0,8}(?:```|~~~).*$|\[?!\[[^\]\n]{0,200}\]|\((?:https?:/)?/[^\s()]{0,500}\)\]?"
    r"|^>.*$|^#{1,6} |\*\*(?!\w+\))",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Hit:
    question_id: int
    thread_id: int  # another, if it was merged
    score: float  # orders the hits of one search
    closeness: float  # compares across searches
    strength: str
    reasons: list[str]

    @property
    def is_close(self) -> bool:
        return self.strength != Resemblance.Strength.WEAK


@dataclass(frozen=True)
class Match:
    question: Question
    score: float
    strength: str
    reasons: list[str]
    answer: str  # the start of the accepted one, as it was written
    versions: Versions

    @cached_property
    def answer_opening(self) -> str:
        text = " ".join(MARKUP.sub("", self.answer).split())
        if len(text) <= OPENING_LENGTH:
            return text
        return f"{text[:OPENING_LENGTH].rpartition(' ')[0] or text[:OPENING_LENGTH]}…"


def one_a_thread(hits: Sequence[Hit]) -> list[Hit]:
    """The first for each thread."""
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(hit.thread_id, hit)
    return list(first.values())


def read_matches(hits: Sequence[Hit], *, limit: int | None = None, solved: bool | None = None) -> list[Match]:
    hits = one_a_thread(hits)
    if solved is None:
        hits = hits[:limit]
    threads = _threads([hit.thread_id for hit in hits], solved=solved) if hits else []
    found = {thread.pk: thread for thread in threads}

    matches = []
    for hit in [hit for hit in hits if hit.thread_id in found][:limit]:
        thread = found[hit.thread_id]
        merged = ["Through a question merged into it"] if hit.question_id != hit.thread_id else []
        answer, versions = thread.answer or "", thread.versions or {}
        matches.append(Match(thread, hit.score, hit.strength, hit.reasons + merged, answer, versions))
    return matches


@prepared
def _threads(ids: list[int], *, solved: bool | None) -> QuerySet[Any]:
    threads = listed_questions().filter(among("pk", ids))
    if solved is not None:
        threads = threads.filter(SOLVED if solved else ~SOLVED)
    return threads.annotate(
        answer=Left("accepted_answer__body", OPENING_READ), versions=F("index_entry__versions")
    )
