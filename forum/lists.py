"""Reads lists of threads. A page starts from a thread, not an offset, so it costs the same at any depth."""

from dataclasses import dataclass
from enum import StrEnum

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Case, Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from forum.access import listed_questions, visible_questions
from forum.models import Post, Question, Tag, User, Visitor
from forum.models.questions import SOLVED
from forum.scores import combined_scores
from forum.tags import tagged, tags_by_question

PAGE_SIZE = 30


class Tab(StrEnum):
    NEWEST = "newest"
    UNANSWERED = "unanswered"
    SOLVED = "solved"


@dataclass(frozen=True)
class Row:
    question: Question
    tags: list[str]
    score: int
    answers: int


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    next_after: int | None


def questions_in(tab: Tab, *, tag: Tag | None = None) -> QuerySet[Question]:
    questions = listed_questions()
    if tag:
        questions = questions.filter(tagged(tag.name))
    if tab == Tab.UNANSWERED:
        return questions.filter(_unanswered())
    return questions.filter(SOLVED) if tab == Tab.SOLVED else questions


def find_questions(
    user: Visitor,
    *,
    tag: str = "",
    solved: bool | None = None,
    unanswered: bool | None = None,
    author: User | None = None,
    answerer: User | None = None,
) -> QuerySet[Question]:
    """Those that pass every filter given. By `author`, they are what the member's profile shows."""
    questions = asked_by(user, author) if author else listed_questions()
    if tag:
        questions = questions.filter(tagged(tag))
    if answerer:
        questions &= answered_by(answerer)
    for condition, is_wanted in ((SOLVED, solved), (_unanswered(), unanswered)):
        if is_wanted is not None:
            questions = questions.filter(condition if is_wanted else ~condition)
    return questions


def asked_by(user: Visitor, member: User) -> QuerySet[Question]:
    """Includes the merged ones, and the deleted ones that the visitor may see, so that they can be found."""
    return visible_questions(user).filter(author=member)


def answered_by(member: User) -> QuerySet[Question]:
    """A merged question's thread stands for it, unless that is deleted."""
    thread = Case(When(question__merged_root__deleted_at=None, then="question__merged_root"))
    shown_in = _live_answers().filter(author=member).values(thread=Coalesce(thread, "question"))
    return Question.objects.filter(pk__in=shown_in)


def solved_by(member: User) -> int:
    """How many of their answers are accepted. A merge neither takes one away nor counts it twice."""
    accepted = Exists(Question.objects.filter(accepted_answer=OuterRef("pk")))
    return _live_answers().filter(accepted, author=member).count()


def answer_count() -> Combinable:
    """Annotates a thread with its number of answers, merged ones included."""
    count = Func(F("pk"), function="COUNT", output_field=IntegerField())
    # Two counts: joined by OR, the conditions could use no index.
    return Subquery(_own_answers().values(count=count)) + Subquery(_merged_answers().values(count=count))


def read_page(questions: QuerySet[Question], *, after: int | None = None, size: int = PAGE_SIZE) -> Page:
    """The newest of `questions` that come after the one with the id `after`."""
    if after is not None:
        start = Subquery(Question.objects.filter(pk=after).values("created_at"))
        questions = questions.filter(Q(created_at__lt=start) | Q(pk__lt=after), created_at__lte=start)
    opening = Post.objects.filter(question=OuterRef("pk"), kind=Post.Kind.QUESTION)
    found = list(
        questions.select_related("author")
        .annotate(
            score=Subquery(opening.values("score")),
            answers=answer_count(),
            duplicate_ids=ArraySubquery(Question.objects.filter(merged_root=OuterRef("pk")).values("pk")),
        )
        .order_by("-created_at", "-pk")[: size + 1]
    )
    shown = found[:size]
    tags = tags_by_question([question.pk for question in shown])
    scores: dict[Question, int] = {each: each.score for each in shown}
    scores |= combined_scores({each: each.duplicate_ids for each in shown if each.duplicate_ids})
    rows = [Row(each, tags[each.pk], scores[each], each.answers) for each in shown]
    return Page(rows, shown[-1].pk if len(found) > size else None)


def _unanswered() -> Q:
    return ~SOLVED & ~Exists(_own_answers()) & ~Exists(_merged_answers())


def _live_answers() -> QuerySet[Post]:
    return Post.objects.filter(kind=Post.Kind.ANSWER, deleted_at=None, question__deleted_at=None)


def _own_answers() -> QuerySet[Post]:
    return Post.objects.filter(question=OuterRef("pk"), kind=Post.Kind.ANSWER, deleted_at=None)


def _merged_answers() -> QuerySet[Post]:
    return _live_answers().filter(question__merged_root=OuterRef("pk"))
