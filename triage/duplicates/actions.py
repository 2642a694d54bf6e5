"""Suggesting duplicates, and deciding on them.

A decision is about some `questions` and one `target`, and holds for all or none. It was made on a page
that may be old, so it is refused if another moderator has decided first.
"""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from forum.actions.ledger import lock_questions, record
from forum.actions.merging import merge_several, unmerge_question
from forum.merges import questions_of
from forum.models import Event, Question, User
from forum.pace import check_pace
from forum.permissions import can_post, is_moderator, require, require_open
from pastes.secrets import redact
from triage.duplicates.rejections import rejections_among
from triage.models import Rejection, Suggestion

MOST_AT_ONCE = 50


@transaction.atomic
def suggest_duplicate(*, actor: User, question: Question, other: Question, note: str = "") -> Suggestion:
    """Locks both threads. Saying it again only changes the note."""
    locked = lock_questions([question.pk, other.pk])
    question, other = locked[question.pk].thread, locked[other.pk].thread
    require_open(actor, question)
    if question == other:
        raise ValidationError("That is this same thread. Choose another.")
    check_listed(other)
    if rejections_among([question.pk, other.pk]):
        raise ValidationError("A moderator has compared these two threads, and is keeping them apart.")
    check_pace(actor, Event.Kind.DUPLICATE_SUGGESTED)
    suggestion, is_new = Suggestion.objects.update_or_create(
        question=question, other=other, member=actor, defaults={"note": redact(note).text}
    )
    if is_new:
        record(Event.Kind.DUPLICATE_SUGGESTED, actor=actor, post=question.opening, other=other.pk)
    return suggestion


@transaction.atomic
def merge_duplicates(
    *, actor: User, questions: Sequence[Question], target: Question, reason: str = ""
) -> None:
    """Locks the threads. Unlike a merge that a moderator asks for by name, it never overrules a rejection."""
    questions, target = _lock(actor, questions, target)
    is_repeat = all((each.merged_into_id, each.merged_by_id) == (target.pk, actor.pk) for each in questions)
    if not is_repeat:
        check_mergeable(questions, target)
        merge_several(actor=actor, duplicates=questions, target=target, reason=reason)


@transaction.atomic
def unmerge_duplicates(
    *, actor: User, questions: Sequence[Question], target: Question, reason: str = ""
) -> None:
    """Locks the thread."""
    questions, target = _lock(actor, questions, target)
    for question in questions:
        if question.merged_into_id != target.pk:
            raise ValidationError(f"#{question.pk} is not merged into #{target.pk} any more.")
        unmerge_question(actor=actor, duplicate=question, reason=reason)


@transaction.atomic
def reject_duplicates(
    *, actor: User, questions: Sequence[Question], target: Question, reason: str = ""
) -> None:
    """Locks the threads."""
    questions, target = _lock(actor, questions, target)
    check_listed(*questions, target)
    rejected = rejections_among([target.pk, *(question.pk for question in questions)])
    for question in questions:
        earlier = rejected.get((question.pk, target.pk))
        if earlier is None:
            _keep_apart(question.pk, target.pk, moderator=actor)
            record(
                Event.Kind.DUPLICATE_REJECTED,
                actor=actor,
                post=question.opening,
                reason=reason,
                other=target.pk,
            )
        elif earlier.moderator != actor:
            raise _already_rejected(question.pk, target.pk, earlier)


@transaction.atomic
def reopen_duplicates(
    *, actor: User, questions: Sequence[Question], target: Question, reason: str = ""
) -> None:
    """Locks the threads. Takes back whatever keeps each apart from the target."""
    questions, target = _lock(actor, questions, target)
    for question in questions:
        if not rejections_among([question.thread_id, target.thread_id]):
            raise ValidationError(f"#{question.pk} and #{target.pk} are not being kept apart.")
        ours, theirs = questions_of(question.thread_id), questions_of(target.thread_id)
        Rejection.objects.filter(question__in=ours, other__in=theirs).delete()
        Rejection.objects.filter(question__in=theirs, other__in=ours).delete()
        record(
            Event.Kind.DUPLICATE_REOPENED, actor=actor, post=question.opening, reason=reason, other=target.pk
        )


DECISIONS = {
    "merge": merge_duplicates,
    "unmerge": unmerge_duplicates,
    "reject": reject_duplicates,
    "reopen": reopen_duplicates,
}


def keep_unmerged_apart(event: Event, **kwargs: Any) -> None:
    """Receives `event_recorded`. A pair that was just unmerged would otherwise head the queue again."""
    if event.kind == Event.Kind.UNMERGED and event.actor and event.question_id:
        _keep_apart(event.question_id, event.details["into"], moderator=event.actor, by_unmerging=True)


def check_listed(*questions: Question) -> None:
    for question in questions:
        if question.deleted_at:
            raise ValidationError(f"#{question.pk} has been deleted.")
        if question.merged_into_id:
            raise ValidationError(
                f"#{question.pk} has already been merged into #{question.merged_into_id} "
                f"by {question.merged_by or 'a moderator'}."
            )


def check_mergeable(questions: Sequence[Question], target: Question) -> None:
    check_listed(*questions, target)
    rejected = rejections_among([target.pk, *(question.pk for question in questions)])
    if rejected:
        threads = max(rejected)
        raise _already_rejected(*threads, rejected[threads])


def _lock(actor: User, questions: Sequence[Question], target: Question) -> tuple[list[Question], Question]:
    require(can_post(actor) and is_moderator(actor), "Only a moderator can decide on duplicates.")
    question_ids = dict.fromkeys(question.pk for question in questions)
    if target.pk in question_ids:
        raise ValidationError(f"#{target.pk} cannot be its own duplicate.")
    locked = lock_questions([target.pk, *question_ids])
    return [locked[pk] for pk in question_ids], locked[target.pk]


def _keep_apart(one: int, other: int, **fields: Any) -> None:
    rows = [
        Rejection(question_id=first, other_id=second, **fields)
        for first, second in [(one, other), (other, one)]
    ]
    Rejection.objects.bulk_create(rows, ignore_conflicts=True)


def _already_rejected(one: int, other: int, rejection: Rejection) -> ValidationError:
    return ValidationError(
        f"#{one} and #{other} have already been found not to be duplicates, by {rejection.moderator}."
    )
