"""Which posts a visitor sees in a thread, in what order and on which page, without reading any text."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Case, F, Q, QuerySet, When

from forum.access import NOBODY, posts_seen_by
from forum.merges import Tree, questions_of
from forum.models import Post, Question, Visitor
from forum.permissions import is_moderator
from forum.prepared import prepared

ANSWERS_A_PAGE = 10


class Line(NamedTuple):
    pk: int
    question_id: int
    parent_id: int | None
    kind: str
    is_gone: bool  # it, or its question, is deleted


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

    def pages(self) -> dict[int, int]:
        """Of each answer, and each comment on one. Questions and their comments are on every page."""
        pages = {answer.pk: place // ANSWERS_A_PAGE + 1 for place, answer in enumerate(self.answers)}
        return pages | {line.pk: pages[line.parent_id] for line in self.lines if line.parent_id in pages}


def read_outline(user: Visitor, question: Question) -> Outline:
    rows = _lines(
        question.thread_id, user.pk or NOBODY, question.accepted_answer_id or 0, moderates=is_moderator(user)
    )
    lines = list(map(Line._make, rows))
    if question.merged_root_id is not None:
        branch = {each.pk for each in Tree(question.thread_id).branch(question)}
        lines = [line for line in lines if line.question_id in branch]
    answer = Post.Kind.ANSWER  # looked up once, for hundreds of lines
    return Outline(lines, [line for line in lines if line.kind == answer])


@prepared
def _lines(
    thread_id: int, member_id: int, accepted_id: int, *, moderates: bool
) -> QuerySet[Post, tuple[Any, ...]]:
    """Answers come accepted first, then those that a duplicate accepted, then by score, then oldest first."""
    posts = posts_seen_by(member_id, moderates=moderates).filter(question__in=questions_of(thread_id))
    posts = posts.annotate(is_gone=Q(deleted_at__isnull=False) | Q(question__deleted_at__isnull=False))
    acceptance = Case(
        When(pk=accepted_id, then=0), When(question__accepted_answer=F("pk"), then=1), default=2
    )
    return posts.order_by(acceptance, "is_gone", "-score", "pk").values_list(*Line._fields)
