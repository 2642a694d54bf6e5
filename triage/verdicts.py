"""Readers say whether a cause was right, and the asker that it fixed their problem."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from forum.actions.accepting import accept_answer
from forum.actions.ledger import lock_question, record
from forum.actions.posting import post_answer
from forum.markup.quoting import as_text
from forum.models import Event, Post, Question, User
from forum.permissions import is_author, require, require_open
from triage.models import Report, Verdict

VERDICTS = {"right": True, "wrong": False, "none": None}


@transaction.atomic
def judge_cause(*, voter: User, question: Question, cause_id: str, is_right: bool | None) -> None:
    """Locks the thread. A person has one verdict on each of a thread's causes; None takes it back."""
    question = lock_question(question.pk)
    require_open(voter, question)
    _offered(question, cause_id)
    if is_right is not None:  # of a member's and their bots' verdicts, only the latest counts
        shared = question.verdicts.filter(cause=cause_id, voter__in=voter.household)
        shared.exclude(voter=voter).update(is_right=None)
    verdict, _ = Verdict.objects.get_or_create(question=question, cause=cause_id, voter=voter)
    if verdict.is_right != is_right:
        verdict.is_right = is_right
        verdict.save(update_fields=["is_right"])
        record(Event.Kind.JUDGED, actor=voter, post=question.opening, cause=cause_id, is_right=is_right)


@transaction.atomic
def confirm_fix(*, asker: User, question: Question, cause_id: str) -> Post:
    """Locks the thread. The fix becomes the accepted answer, so it outlasts any change to the catalogue."""
    question = lock_question(question.pk)
    require(is_author(asker, question), "Only the asker can say that this fixed it.")
    judge_cause(voter=asker, question=question, cause_id=cause_id, is_right=True)
    verdict = Verdict.objects.get(question=question, cause=cause_id, voter=asker)
    if verdict.answer is None or verdict.answer.deleted_at:
        cause = _offered(question, cause_id)
        verdict.answer = post_answer(author=asker, question=question, body=_as_answer(cause))
        verdict.save(update_fields=["answer"])
    accept_answer(actor=asker, answer=verdict.answer)
    return verdict.answer


def _as_answer(cause: dict[str, Any]) -> str:
    title = as_text(cause["title"])
    source = f"Taught from [this answer]({cause['taught_from']})." if "taught_from" in cause else ""
    parts = [f"The diagnosis fixed it: **{title}**.", cause["explanation"], cause["fix"], source]
    return "\n\n".join(filter(None, parts))


def _offered(question: Question, cause_id: str) -> dict[str, Any]:
    for cause in Report.objects.get(post=question.opening).data.get("causes", []):
        if cause["id"] == cause_id:
            return dict(cause)
    raise ValidationError("That cause is no longer part of this question's diagnosis.")
