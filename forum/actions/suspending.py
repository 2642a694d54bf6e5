"""Suspending and reinstating members. A suspension ends by itself when its time is up."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from forum.actions.ledger import lock_member, record
from forum.models import Event, User
from forum.models.users import FOR_GOOD
from forum.permissions import can_discipline, require
from pastes.secrets import redact


@transaction.atomic
def suspend_member(*, actor: User, member: User, days: int | None, reason: str = "") -> User:
    """Locks the member. No `days` means for good. It replaces any suspension that they have."""
    member = _lock_for_discipline(actor, member)
    details = {"user": member.pk, "days": days, "was_suspended": member.is_suspended}
    member.suspended_until = FOR_GOOD if days is None else timezone.now() + timedelta(days=days)
    member.suspension_reason = redact(reason).text
    member.save(update_fields=["suspended_until", "suspension_reason"])
    record(Event.Kind.SUSPENDED, actor=actor, post=None, reason=reason, **details)
    return member


@transaction.atomic
def reinstate_member(*, actor: User, member: User, reason: str = "") -> User:
    """Locks the member."""
    member = _lock_for_discipline(actor, member)
    if member.is_suspended:
        member.suspended_until, member.suspension_reason = None, ""
        member.save(update_fields=["suspended_until", "suspension_reason"])
        record(Event.Kind.REINSTATED, actor=actor, reason=reason, user=member.pk)
    return member


def _lock_for_discipline(actor: User, member: User) -> User:
    """Returns the member as they are under the lock."""
    member = lock_member(member)
    require_discipline(actor, member)
    return member


def require_discipline(actor: User, member: User) -> None:
    require(
        can_discipline(actor, member), "Only a moderator can do this, and only to someone of a lower role."
    )
