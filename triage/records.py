"""How the catalogue is doing on this forum: where each cause is offered, and what readers made of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet

from forum.access import listed_questions
from forum.keeping import kept
from forum.models import Post, Question, Visitor
from triage.causes import Confidence
from triage.choices import Choice, all_choices
from triage.models import Report, Verdict
from triage.reports import error_lines

MOST_UNEXPLAINED = 30


@dataclass
class Tally:
    threads: int = 0
    right: int = 0
    wrong: int = 0
    fixed: int = 0
    mine: bool | None = None


@dataclass(frozen=True)
class Unexplained:
    error_line: str
    threads: int
    newest: int  # a question's id


def threads_with(cause_id: str) -> QuerySet[Question]:
    """Those where it is the first cause."""
    reports = Report.objects.filter(
        post__question=OuterRef("pk"), post__kind=Post.Kind.QUESTION, cause=cause_id
    )
    return listed_questions().filter(Exists(reports))


def tallies_on(question: Question, user: Visitor) -> dict[str, Tally]:
    return tally_up(Verdict.objects.filter(question=question).values_list("cause", "voter", "is_right"), user)


def tally_up(verdicts: Iterable[Sequence[Any]], user: Visitor) -> dict[str, Tally]:
    """Each verdict is a cause, a voter's id, and whether they found it right."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for cause, voter_id, is_right in verdicts:
        tally = tallies[cause]
        tally.right += is_right is True
        tally.wrong += is_right is False
        if voter_id == user.pk:
            tally.mine = is_right
    return tallies


def tallies_by_cause(*, among: Collection[str] | None = None) -> dict[str, Tally]:
    wanted = ~Q(cause="") if among is None else Q(cause__in=among)
    tallies: dict[str, Tally] = defaultdict(Tally)
    verdicts = Verdict.objects.filter(wanted, question__in=listed_questions()).values_list("cause")
    for cause, right, wrong, fixed in verdicts.annotate(
        right=Count("pk", filter=Q(is_right=True)),
        wrong=Count("pk", filter=Q(is_right=False)),
        fixed=Count("pk", filter=Q(answer=F("question__accepted_answer"))),
    ):
        tallies[cause] = Tally(right=right, wrong=wrong, fixed=fixed)
    counted = _listed_reports().exclude(cause="").values_list("cause").annotate(Count("pk"))
    for cause, threads in kept("threads by cause", lambda: list(counted)):
        if among is None or cause in among:
            tallies[cause].threads = threads
    return tallies


def cause_records() -> list[tuple[Choice, Tally]]:
    """Each cause that has been offered or judged, the one most often found wrong first."""
    tallies = tallies_by_cause()
    rows = [(choice, tallies[choice.id]) for choice in all_choices() if choice.id in tallies]
    return sorted(rows, key=lambda row: (-row[1].wrong, -row[1].threads))


def unexplained_errors() -> list[Unexplained]:
    """The errors that most often get no cause, or only a catch-all."""
    reports = _listed_reports().exclude(fingerprint="").filter(confidence__in=["", Confidence.LOW])
    groups = reports.values("fingerprint").annotate(threads=Count("pk"), newest=Max("post__question"))
    commonest = groups.order_by("-threads", "-newest").values_list("threads", "newest")
    rows = kept("unexplained errors", lambda: list(commonest[:MOST_UNEXPLAINED]))
    # A question may have been hidden or merged since it was counted.
    listed = listed_questions().filter(pk__in=[newest for _, newest in rows])
    lines = error_lines(list(listed.values_list("pk", flat=True)))
    return [Unexplained(lines[newest], threads, newest) for threads, newest in rows if lines.get(newest)]


def _listed_reports() -> QuerySet[Report]:
    return Report.objects.filter(post__kind=Post.Kind.QUESTION, post__question__in=listed_questions())
