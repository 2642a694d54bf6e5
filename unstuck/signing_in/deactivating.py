"""Shutting out someone who has left. Unlike a suspension it ends reading, and it erases nothing they wrote.

With no actor, it is the operator's doing.
"""

from django.core.exceptions import ValidationError
from django.db import transaction

from forum.actions.accounts import require_another_admin
from forum.actions.ledger import lock_member, record
from forum.models import Event, Token, User
from forum.permissions import is_admin, require
from unstuck.signing_in.sessions import end_sessions


@transaction.atomic
def deactivate_member(*, actor: User | None, member: User, reason: str = "") -> None:
    """Locks the roles and then the member, so that two admins who shut each other out leave one."""
    _check(actor, member)
    require_another_admin(member)
    member = lock_member(member)
    if not member.is_active:
        return
    member.is_active = False
    member.save(update_fields=["is_active"])
    # None of these works now. They go so that none works again after a reactivation.
    Token.objects.filter(owner__in=member.household).delete()
    member.invitations.all().delete()
    end_sessions(member)
    record(Event.Kind.DEACTIVATED, actor=actor, reason=reason, user=member.pk)


@transaction.atomic
def reactivate_member(*, actor: User | None, member: User, reason: str = "") -> None:
    """Locks the member."""
    member = lock_member(member)
    _check(actor, member)
    if not member.is_active:
        member.is_active = True
        member.save(update_fields=["is_active"])
        record(Event.Kind.REACTIVATED, actor=actor, reason=reason, user=member.pk)


def _check(actor: User | None, member: User) -> None:
    require(actor is None or is_admin(actor), "Only an admin can deactivate or reactivate an account.")
    require(actor != member, "You cannot deactivate your own account.")
    if member.kind != User.Kind.PERSON:
        raise ValidationError(f"{member.username} is not a person who can sign in.")
