"""Tells askers that a thread like theirs was solved."""

from typing import Any

from celery import shared_task
from django.db.models import Q

from forum.access import listed_questions
from forum.errands import NotYet, leave_errand, run_errands
from forum.inbox.follows import hearing_members
from forum.inbox.telling import Reason, tell
from forum.models import Event, Notification, User
from forum.models.questions import SOLVED
from triage.models import Report
from triage.reports import findings_for
from triage.similar.candidates import in_threads
from triage.similar.ranking import Search


def on_event_recorded(*, event: Event, **kwargs: Any) -> None:
    is_sample = event.actor is not None and event.actor.kind == User.Kind.IMPORTED
    if event.kind == Event.Kind.ACCEPTED and not is_sample:
        leave_errand(tell_of_solutions, event)


@shared_task
def tell_of_solutions() -> None:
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
    # Only among threads with someone to tell, or imported ones would take all the candidates' places.
    askers = hearing_members().exclude(pk__in=[solved.author_id, answer.author_id])
    waiting = Search(findings.search.profile, within=in_threads(~SOLVED & Q(author__in=askers)))
    reasons = [
        Reason(match.question.author_id, Notification.Kind.SOLVED, solved.opening, match.question.pk)
        for match in waiting.close_matches()
        if match.question.author_id
    ]
    tell(acceptance, reasons)
