"""Threads in brief, ranked by which is the better one to keep."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, When

from forum.arrays import among
from forum.lists import answer_count
from forum.models import Post, Question
from forum.models.questions import SOLVED
from triage.models import Report
from triage.similar.versions import Difference, differences


@dataclass(frozen=True)
class Summary:
    question: Question
    answers: int  # with those of its duplicates
    error_line: str
    frameworks: list[str]
    versions: dict[str, list[str]]

    @property
    def merits(self) -> dict[str, float]:
        """What speaks for keeping this thread, the weightiest first."""
        question = self.question
        return {
            "it has an accepted answer": question.accepted_answer_id is not None,
            "it is solved": question.solved,
            "it is open": not (question.closed_at or question.locked_at),
            "it has more answers": self.answers,
            "it is older": -question.created_at.timestamp(),
            "it was here first": -question.pk,
        }

    def advantage_over(self, other: "Summary") -> str:
        """Empty if the other is the better one to keep."""
        merit = next(merit for merit, value in self.merits.items() if value != other.merits[merit])
        return merit if self.merits[merit] > other.merits[merit] else ""

    def differences_from(self, other: "Summary") -> list[Difference]:
        return differences(self.versions, other.versions, first=self.frameworks)


def best_first(thread_ids: Collection[int]) -> list[int]:
    """As `summarise` orders them, for a fraction of its work."""
    return list(_by_merit(thread_ids).values_list("pk", flat=True))


def summarise(thread_ids: Collection[int]) -> dict[int, Summary]:
    """The best to keep comes first."""
    report = Report.objects.filter(post__question=OuterRef("pk"), post__kind=Post.Kind.QUESTION)
    questions = (
        _by_merit(thread_ids)
        .select_related("author")
        .annotate(
            answers=answer_count(),
            error_line=Subquery(report.values("error_line")),
            frameworks=F("index_entry__frameworks"),
            versions=F("index_entry__versions"),
        )
    )
    return {
        question.pk: Summary(
            question=question,
            answers=question.answers,
            error_line=question.error_line or "",
            frameworks=question.frameworks or [],
            versions=question.versions or {},
        )
        for question in questions
    }


def _by_merit(thread_ids: Collection[int]) -> QuerySet[Question]:
    """The order of `Summary.merits`."""
    holds = [Q(accepted_answer__isnull=False), SOLVED, Q(closed_at=None, locked_at=None)]
    those_first = [Case(When(condition, then=0), default=1) for condition in holds]
    questions = Question.objects.filter(among("pk", thread_ids)).alias(answered=answer_count())
    return questions.order_by(*those_first, "-answered", "created_at", "pk")
