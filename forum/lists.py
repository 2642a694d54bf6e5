"""Reads lists of threads. A page starts from a thread, not an offset, so it costs the same at any depth."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import (
    BooleanField,
    Case,
    Exists,
    Field,
    Func,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    When,
)
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from forum.access import listed_questions, visible_questions
from forum.arrays import among
from forum.models import Post, Question, Tag, TagLink, User, Visitor
from forum.models.questions import SOLVED
from forum.prepared import prepared
from forum.scores import combined_scores
from forum.subqueries import count_of, has_row
from forum.tags import current_links, inherited_links, tagged, tags_by_question

PAGE_SIZE = 25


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
        questions &= answered_by(answerer.pk)
    for condition, is_wanted in ((SOLVED, solved), (_unanswered(), unanswered)):
        if is_wanted is not None:
            questions = questions.filter(condition if is_wanted else ~condition)
    return questions


def asked_by(user: Visitor, member: User) -> QuerySet[Question]:
    """Includes the merged ones, and the deleted ones that the visitor may see, so that they can be found."""
    return visible_questions(user).filter(author=member)


def answered_by(member_id: int, *, in_many: bool = False) -> QuerySet[Question]:
    """A merged question's thread stands for it, unless that is deleted.

    Of a member who answered `in_many`, a page is found sooner by asking each thread than by reading them all.
    """
    thread = Case(When(question__merged_root__deleted_at=None, then="question__merged_root"))
    answers = _live_answers().filter(author=member_id).annotate(thread=Coalesce(thread, "question"))
    if not in_many:
        return Question.objects.filter(pk__in=answers.values("thread"))
    here = answers.filter(thread=OuterRef("pk"))
    own, merged = here.filter(question=OuterRef("pk")), here.filter(question__merged_root=OuterRef("pk"))
    return Question.objects.filter(has_row(own) | has_row(merged))


def accepted_answers_by(member_id: int) -> QuerySet[Post]:
    """A merge neither takes one away nor counts it twice."""
    accepted = Exists(Question.objects.filter(accepted_answer=OuterRef("pk")))
    return _live_answers().filter(accepted, author=member_id)


def answer_count() -> Combinable:
    """Annotates a thread with its number of answers, merged ones included."""
    # Two counts: joined by OR, the conditions could use no index.
    return count_of(_own_answers()) + count_of(_merged_answers())


def read_page(questions: QuerySet[Question], *, after: int | None = None, size: int = PAGE_SIZE) -> Page:
    """The newest of `questions` that come after the one with the id `after`."""
    if after is not None:
        questions = questions.filter(_older_than(after))
    return _page_of(list(_newest(questions)[: size + 1]), size)


def read_tab(tab: Tab, *, tag: Tag | None = None, after: int | None = None, size: int = PAGE_SIZE) -> Page:
    """As `read_page`, for the lists that everyone opens."""
    return _page_of(newest_in(tab, tag=tag, after=after, limit=size + 1), size)


def newest_in(tab: Tab, *, tag: Tag | None = None, after: int | None = None, limit: int) -> list[int]:
    is_first = after is None
    if tag is None:
        return _listed_in(after or 0, tab=tab, is_first=is_first, limit=limit)
    found = _tagged_in(tag.pk, after or 0, tab=tab, is_first=is_first, limit=limit)
    return [pk for _, pk in sorted(found, reverse=True)[:limit]]


def _page_of(ids: list[int], size: int) -> Page:
    found = {question.pk: question for question in _questions(ids[:size])}
    shown = [found[pk] for pk in ids[:size] if pk in found]
    tags = tags_by_question(list(found))
    scores: dict[Question, int] = {each: each.score for each in shown}
    if merged := {each: each.duplicate_ids for each in shown if each.duplicate_ids}:
        scores |= combined_scores(merged)
    rows = [Row(each, tags[each.pk], scores[each], each.answers) for each in shown]
    return Page(rows, ids[size - 1] if len(ids) > size else None)


@prepared
def _listed_in(after: int, *, tab: Tab, is_first: bool, limit: int) -> QuerySet[Question, int]:
    return _newest(_in(tab).filter(Q() if is_first else _older_than(after)))[:limit]


@prepared
def _tagged_in(
    tag_id: int, after: int, *, tab: Tab, is_first: bool, limit: int
) -> QuerySet[TagLink, tuple[datetime, int]]:
    """The newest threads that have the tag themselves, and the newest that have it from a merged question."""
    threads = _in(tab).filter(Q() if is_first else _older_than(after))
    own = current_links().filter(
        Q(may_be_solved=True) if tab == Tab.SOLVED else Q(),
        has_row(_in(tab).filter(pk=OuterRef("question"))),
        _compare(("question_created_at", "question"), "<=", _place_of(Subquery(_newest(threads)[:1]))),
        tag=tag_id,
    )
    newest_own = own.values_list("question_created_at", "question").order_by(
        "-question_created_at", "-question"
    )

    link = inherited_links().filter(tag=tag_id, question=OuterRef("pk"))
    merged = Question.objects.filter(has_row(link), merged_root__isnull=False)
    merged = merged.annotate(date=Subquery(threads.filter(pk=OuterRef("merged_root")).values("created_at")))
    inherited = merged.filter(date__isnull=False).values_list("date", "merged_root").distinct()
    return newest_own[:limit].union(inherited.order_by("-date", "-merged_root")[:limit], all=True)


@prepared
def _questions(ids: list[int]) -> QuerySet[Any]:
    opening = Post.objects.filter(question=OuterRef("pk"), kind=Post.Kind.QUESTION)
    questions = Question.objects.filter(among("pk", ids)).select_related("author")
    return questions.annotate(
        score=Subquery(opening.values("score")),
        answers=answer_count(),
        duplicate_ids=ArraySubquery(Question.objects.filter(merged_root=OuterRef("pk")).values("pk")),
    )


def _in(tab: Tab) -> QuerySet[Question]:
    conditions = {Tab.NEWEST: Q(), Tab.UNANSWERED: _unanswered(), Tab.SOLVED: SOLVED}
    return listed_questions().filter(conditions[tab])


def _newest(questions: QuerySet[Question]) -> QuerySet[Question, int]:
    return questions.order_by("-created_at", "-pk").values_list("pk", flat=True)


def _older_than(question_id: int) -> Q:
    return _compare(("created_at", "pk"), "<", _place_of(question_id))


def _place_of(question_id: Any) -> tuple[Any, ...]:
    return Subquery(Question.objects.filter(pk=question_id).values("created_at")), question_id


def _compare(left: tuple[Any, ...], sign: str, right: tuple[Any, ...]) -> Q:
    """As rows, so that an index finds the place even among thousands of threads with one date."""
    rows = [Func(*row, function="ROW", output_field=Field()) for row in (left, right)]
    return Q(Func(*rows, template="%(expressions)s", arg_joiner=f" {sign} ", output_field=BooleanField()))


def _unanswered() -> Q:
    return ~SOLVED & ~Exists(_own_answers()) & ~Exists(_merged_answers())


def _live_answers() -> QuerySet[Post]:
    return Post.objects.filter(kind=Post.Kind.ANSWER, deleted_at=None, question__deleted_at=None)


def _own_answers() -> QuerySet[Post]:
    return Post.objects.filter(question=OuterRef("pk"), kind=Post.Kind.ANSWER, deleted_at=None)


def _merged_answers() -> QuerySet[Post]:
    return _live_answers().filter(question__merged_root=OuterRef("pk"))
