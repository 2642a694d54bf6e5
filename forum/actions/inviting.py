"""Making, revoking and accepting invitations. With no actor, it is the operator's doing."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string

from forum.actions.ledger import record
from forum.keys import digest_of
from forum.models import Event, Invitation, User
from forum.permissions import is_moderator, require
from pastes.secrets import redact

USUAL_DAYS = 7
MOST_DAYS = 90


@transaction.atomic
def make_invitation(
    *, actor: User | None, email: str = "", note: str = "", days: int = USUAL_DAYS
) -> tuple[Invitation, str]:
    """Returns its key too, which cannot be had again. It replaces any earlier one to the same address."""
    require(actor is None or is_moderator(actor), "Only a moderator can invite people.")
    email, key, now = email.lower(), get_random_string(32), timezone.now()
    if email and User.objects.filter(kind=User.Kind.PERSON, email__iexact=email).exists():
        raise ValidationError(f"{email} has an account already.")
    Invitation.objects.filter(Q(expires_at__lte=now) | Q(email=email) & ~Q(email="")).delete()
    invitation = Invitation.objects.create(
        digest=digest_of(key),
        email=email,
        note=redact(note).text,
        inviter=actor,
        expires_at=now + timedelta(days=days),
    )
    record(Event.Kind.INVITED, actor=actor, reason=note, invitation=invitation.pk, mailed=bool(email))
    return invitation, key


@transaction.atomic
def revoke_invitation(*, actor: User | None, invitation_id: int) -> None:
    require(actor is None or is_moderator(actor), "Only a moderator can revoke an invitation.")
    if not _use_up(invitation_id):
        raise ValidationError("That invitation has been used or revoked, or has expired.")
    record(Event.Kind.INVITATION_REVOKED, actor=actor, invitation=invitation_id)


@transaction.atomic
def accept_invitation(*, user: User, invitation: Invitation) -> None:
    """For the transaction that makes the account. Of two people with one link, the second is refused."""
    require(_use_up(invitation.pk), "This invitation has been used or revoked, or has expired.")
    inviter = {"user": invitation.inviter_id} if invitation.inviter_id else {}
    record(
        Event.Kind.INVITATION_ACCEPTED, actor=user, post=None, reason="", invitation=invitation.pk, **inviter
    )


def open_invitations() -> QuerySet[Invitation]:
    """One is good only while its maker could make it again."""
    now = timezone.now()
    moderators = User.objects.filter(role__gte=User.Role.MODERATOR, is_active=True)
    in_standing = moderators.exclude(suspended_until__gt=now)
    return Invitation.objects.filter(Q(inviter=None) | Q(inviter__in=in_standing), expires_at__gt=now)


def find_invitation(key: str) -> Invitation | None:
    return open_invitations().filter(digest=digest_of(key)).first()


def _use_up(invitation_id: int) -> bool:
    deleted, _ = open_invitations().filter(pk=invitation_id).delete()
    return bool(deleted)
