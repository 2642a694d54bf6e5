"""Closing a thread to new answers, locking it against all writing, and undoing either.

Each locks the thread, acts on the root of a merged question, and changes nothing on a second click.
"""

from django.db import transaction
from django.utils import timezone

from forum.actions.ledger import lock_question, record
from forum.models import Event, Question, User
from forum.permissions import is_moderator, require
from pastes.secrets import redact


@transaction.atomic
def close_thread(*, actor: User, question: Question, reason: str = "") -> Question:
    root = _lock_root(actor, question)
    if root.closed_at is None:
        root.closed_at, root.closed_reason = timezone.now(), redact(reason).text
        _save(root, Event.Kind.CLOSED, actor, reason)
    return root


@transaction.atomic
def reopen_thread(*, actor: User, question: Question, reason: str = "") -> Question:
    root = _lock_root(actor, question)
    if root.closed_at:
        root.closed_at, root.closed_reason = None, ""
        _save(root, Event.Kind.REOPENED, actor, reason)
    return root


@transaction.atomic
def lock_thread(*, actor: User, question: Question, reason: str = "") -> Question:
    root = _lock_root(actor, question)
    if root.locked_at is None:
        root.locked_at = timezone.now()
        _save(root, Event.Kind.LOCKED, actor, reason)
    return root


@transaction.atomic
def unlock_thread(*, actor: User, question: Question, reason: str = "") -> Question:
    root = _lock_root(actor, question)
    if root.locked_at:
        root.locked_at = None
        _save(root, Event.Kind.UNLOCKED, actor, reason)
    return root


def _lock_root(actor: User, question: Question) -> Question:
    require(is_moderator(actor), "Only a moderator can close, lock, reopen or unlock a thread.")
    return lock_question(question.pk).thread


def _save(root: Question, kind: Event.Kind, actor: User, reason: str) -> None:
    root.save(update_fields=["closed_at", "closed_reason", "locked_at"])
    record(kind, actor=actor, post=root.opening, reason=reason)
