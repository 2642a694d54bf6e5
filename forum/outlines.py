"""Which posts a visitor sees in a thread, in what order and on which page, without reading any text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from forum.access import NOBODY, posts_seen_by
from forum.merges import Tree, questions_of
from forum.models import Post, Question, Visitor, Vote
from forum.permissions import is_moderator
from forum.prepared import prepared

ANSWERS_A_PAGE = 10


class Line(NamedTuple):
    pk: int
    kind: str
    question_id: int
    parent_id: int | None
    score: int
    is_accepted_there: bool | None  # by the question that it was written for
    is_gone: bool  # it, or its question, is deleted
    vote: int | None  # the visitor's


@dataclass(frozen=True)
class Outline:
    lines: list[Line]
    answers: list[Line]

    @property
    def ids(self) -> list[int]:
        return [line.pk for line in self.lines]

    @property
    def has_duplicates(self) -> bool:
        return len({line.question_id for line in self.lines}) > 1

    @cached_property
    def votes(self) -> dict[int, int]:
        return {line.pk: line.vote for line in self.lines if line.vote}

    def pages(self) -> dict[int, int]:
        """Of each answer, and each comment on one. Questions and their comments are on every page."""
        pages = {answer.pk: place // ANSWERS_A_PAGE + 1 for place, answer in enumerate(self.answers)}
        return pages | {line.pk: pages[line.parent_id] for line in self.lines if line.parent_id in pages}


def read_outline(user: Visitor, question: Question) -> Outline:
    """Answers come accepted first, then those that a duplicate accepted, then by score, then oldest first."""
    rows = _lines(question.thread_id, user.pk or NOBODY, moderates=is_moderator(user))
    lines = [Line._make(row) for row in rows]
    if question.merged_root_id is not None:
        branch = {each.pk for each in Tree(question.thread_id).branch(question)}
        lines = [line for line in lines if line.question_id in branch]

    def rank(answer: Line) -> tuple[int, ...]:
        is_accepted = answer.pk == question.accepted_answer_id
        return not is_accepted, not answer.is_accepted_there, answer.is_gone, -answer.score

    return Outline(lines, sorted((line for line in lines if line.kind == Post.Kind.ANSWER), key=rank))


@prepared
def _lines(thread_id: int, member_id: int, *, moderates: bool) -> QuerySet[Post, tuple[Any, ...]]:
    posts = posts_seen_by(member_id, moderates=moderates).filter(question__in=questions_of(thread_id))
    posts = posts.annotate(
        is_accepted_there=Q(question__accepted_answer=F("pk")),
        is_gone=Q(deleted_at__isnull=False) | Q(question__deleted_at__isnull=False),
        vote=Subquery(Vote.objects.filter(post=OuterRef("pk"), voter=member_id).values("value")),
    )
    return posts.order_by("pk").values_list(*Line._fields)
