"""Undoing an event from the audit log. It calls the opposite action, which checks and records as ever."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from forum.actions.accepting import undo_acceptance
from forum.actions.accounts import change_role
from forum.actions.closing import reopen_thread, unlock_thread
from forum.actions.editing import restore_post
from forum.actions.ledger import lock_questions
from forum.actions.merging import unmerge_question
from forum.actions.spam import restore_spam
from forum.actions.suspending import reinstate_member
from forum.actions.tag_names import rename_tag, separate_synonym
from forum.actions.tagging import retag_question
from forum.models import Event, Question, User
from forum.permissions import can_discipline, is_admin, is_moderator, require
from triage.duplicates.actions import reopen_duplicates
from triage.teaching.actions import retire_cause
from triage.teaching.matching import access_taught
from unstuck.signing_in.deactivating import reactivate_member

Kind = Event.Kind


@dataclass(frozen=True)
class Case:
    """An event, with what it was about. Each kind has only those of these that it uses."""

    reader: User
    details: dict[str, Any]
    post: Any
    member: Any


@dataclass(frozen=True)
class Undoing:
    action: Callable[..., object]
    arguments: Callable[[Case], dict[str, Any]]
    # A later event of the same kind, or of these, about the same thing, has the last word.
    overtaken_by: Sequence[str] = ()
    stands: Callable[[Case], object] = lambda case: True


TAG_CHANGES = [Kind.TAG_RENAMED, Kind.TAGS_MERGED, Kind.SYNONYM_ADDED, Kind.SYNONYM_REMOVED]

UNDOINGS: dict[str, Undoing] = {
    Kind.HIDDEN: Undoing(
        restore_post,
        lambda case: {"post": case.post},
        [Kind.RESTORED],
        # Restoring would publish what its author had deleted.
        lambda case: case.post.deleted_at and not case.details.get("was_deleted"),
    ),
    Kind.CLOSED: Undoing(
        reopen_thread,
        lambda case: {"question": case.post.question},
        stands=lambda case: case.post.question.closed_at and not case.post.question.merged_into_id,
    ),
    Kind.LOCKED: Undoing(
        unlock_thread,
        lambda case: {"question": case.post.question},
        stands=lambda case: case.post.question.locked_at and not case.post.question.merged_into_id,
    ),
    Kind.ACCEPTED: Undoing(
        undo_acceptance,
        lambda case: {"answer": case.post, "replaced": case.details.get("replaced")},
        stands=lambda case: (
            case.post.accepted_by_moderator and case.post.question.thread.accepted_answer_id == case.post.pk
        ),
    ),
    Kind.MERGED: Undoing(unmerge_question, lambda case: {"duplicate": case.post.question}, [Kind.UNMERGED]),
    Kind.DUPLICATE_REJECTED: Undoing(
        reopen_duplicates,
        lambda case: {"questions": [case.post.question], "target": _question(case.details["other"])},
        [Kind.DUPLICATE_REOPENED],
    ),
    Kind.RETAGGED: Undoing(
        retag_question,
        lambda case: {
            "question": case.post.question,
            "add": case.details["removed"],
            "remove": case.details["added"],
        },
        [Kind.EDITED],
        lambda case: not case.post.deleted_at,
    ),
    Kind.TAG_RENAMED: Undoing(
        rename_tag, lambda case: {"tag_name": case.details["to"], "name": case.details["tag"]}, TAG_CHANGES
    ),
    Kind.TAGS_MERGED: Undoing(
        separate_synonym, lambda case: {"name": case.details["tag"], "undo_merge": True}, TAG_CHANGES
    ),
    Kind.SYNONYM_ADDED: Undoing(separate_synonym, lambda case: {"name": case.details["tag"]}, TAG_CHANGES),
    Kind.CAUSE_TAUGHT: Undoing(
        retire_cause,
        lambda case: {"cause": access_taught(case.reader, case.details["cause"])},
        [Kind.CAUSE_RETIRED],
    ),
    Kind.SUSPENDED: Undoing(
        reinstate_member,
        lambda case: {"member": case.member},
        [Kind.SPAM_REMOVED],
        # Reinstating would also lift the suspension that this one replaced.
        lambda case: (
            case.member.is_suspended
            and not case.details.get("was_suspended")
            and can_discipline(case.reader, case.member)
        ),
    ),
    Kind.SPAM_REMOVED: Undoing(
        restore_spam,
        lambda case: {"member": case.member},
        [Kind.SPAM_RESTORED],
        lambda case: can_discipline(case.reader, case.member),
    ),
    Kind.DEACTIVATED: Undoing(
        reactivate_member,
        lambda case: {"member": case.member},
        [Kind.REACTIVATED],
        lambda case: is_admin(case.reader),
    ),
    Kind.ROLE_GRANTED: Undoing(
        change_role,
        lambda case: {"member": case.member, "role": User.Role[case.details["was"].upper()]},
        stands=lambda case: (
            is_admin(case.reader)
            and "was" in case.details
            and case.member.is_active
            and case.member != case.reader
        ),
    ),
}


def undoable(reader: User, events: Sequence[Event], members: dict[int, User]) -> set[Event]:
    """`members` holds those whom the events' details name."""
    standing = [
        event
        for event in events
        if (undoing := UNDOINGS.get(event.kind)) and undoing.stands(_case(reader, event, members))
    ]
    later = _later_events(standing) if standing else []
    return {event for event in standing if not any(_overtakes(other, event) for other in later)}


@transaction.atomic
def undo_event(*, actor: User, event_id: int, reason: str = "") -> None:
    """Locks the event, so that two moderators do not both undo it. Its whole batch is undone with it."""
    require(is_moderator(actor), "Only a moderator can undo what the audit log shows.")
    event = Event.objects.filter(pk=event_id).first()
    if event is None:
        raise Http404("There is no such event.")
    batch = list(_batch_of(event).order_by("pk").select_for_update(no_key=True))
    if len(batch) > 1:
        lock_questions([each.question_id for each in batch if each.question_id])
    members = User.objects.filter(pk=event.details.get("user")).in_bulk()
    standing = undoable(actor, batch, members)
    if event not in standing:
        raise ValidationError("That cannot be undone by you, or something has changed it since.")
    undoing = UNDOINGS[event.kind]
    for each in batch:
        if each in standing:
            undoing.action(actor=actor, reason=reason, **undoing.arguments(_case(actor, each, members)))


def _batch_of(event: Event) -> QuerySet[Event]:
    if "batch" not in event.details:
        return Event.objects.filter(pk=event.pk)
    return Event.objects.filter(actor=event.actor_id, kind=event.kind, details__batch=event.details["batch"])


def _case(reader: User, event: Event, members: dict[int, User]) -> Case:
    return Case(reader, event.details, event.post, members.get(event.details.get("user", 0)))


def _question(question_id: int) -> Question:
    return get_object_or_404(Question, pk=question_id)


def _later_events(events: Sequence[Event]) -> list[Event]:
    kinds = {kind for event in events for kind in (event.kind, *UNDOINGS[event.kind].overtaken_by)}
    about_the_same = Q(post__in=[event.post_id for event in events if event.post_id]) | Q(post=None)
    first = min(event.pk for event in events)
    return list(Event.objects.filter(about_the_same, kind__in=kinds, pk__gt=first))


def _overtakes(later: Event, event: Event) -> bool:
    is_related = later.kind in (event.kind, *UNDOINGS[event.kind].overtaken_by)
    return later.pk > event.pk and is_related and not set(_subjects(later)).isdisjoint(_subjects(event))


def _subjects(event: Event) -> Iterator[tuple[object, ...]]:
    details = event.details
    if event.post_id:
        yield "post", event.post_id, details.get("cause"), details.get("other")
    if "user" in details:
        yield "member", details["user"]
    if "to" in details:
        yield from (("tag", details["tag"]), ("tag", details["to"]))
