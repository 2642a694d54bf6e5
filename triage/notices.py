"""Tells askers that a thread like theirs was solved."""

from typing import Any

from celery import shared_task

from forum.access import listed_questions
from forum.errands import NotYet, leave_errand, run_errands
from forum.inbox.telling import Reason, tell
from forum.models import Event, User
from forum.models.notifications import Notification
from triage.models import Report, Resemblance
from triage.reports import findings_for

MOST_MATCHES = 200  # well over a page, since imported threads take places too and have nobody to tell


def on_event_recorded(*, event: Event, **kwargs: Any) -> None:
    is_sample = event.actor is not None and event.actor.kind == User.Kind.IMPORTED
    if event.kind == Event.Kind.ACCEPTED and not is_sample:
        leave_errand(tell_of_solutions, event)


@shared_task
def tell_of_solutions() -> None:
    """Also runs every few seconds, to find the acceptances whose nudge was lost."""
    run_errands(tell_of_solutions, _tell_askers)


def _tell_askers(acceptance: Event) -> None:
    """The notice points at the thread, not the answer, so that accepting another does not repeat it."""
    answer = acceptance.post
    solved = listed_questions().filter(accepted_answer=answer).first()
    if answer is None or solved is None:
        return  # taken back, or hidden
    findings = findings_for(solved)
    if findings.status == Report.Status.PENDING:
        raise NotYet
    aware = {solved.author_id, answer.author_id}
    reasons = [
        Reason(match.question.author_id, Notification.Kind.SOLVED, solved.opening, match.question.pk)
        for match in findings.search.matches(limit=MOST_MATCHES, solved=False)
        if match.strength != Resemblance.Strength.WEAK
        and match.question.author_id
        and match.question.author_id not in aware
    ]
    tell(acceptance, reasons)
