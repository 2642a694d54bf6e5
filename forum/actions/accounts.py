"""Profiles, roles and the forum's first admin."""

from datetime import timedelta

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction

from forum.actions.ledger import lock_member, record
from forum.locks import lock_named
from forum.models import Event, User
from forum.permissions import is_admin, require, require_standing
from pastes.secrets import SecretKind, redact

SETUP_KEY_LIFE = timedelta(days=1)
SETUP_PURPOSE = "first-admin"
HIGHEST_ROLES: dict[str, User.Role] = {User.Kind.PERSON: User.Role.ADMIN, User.Kind.BOT: User.Role.MODERATOR}


def update_profile(*, user: User, display_name: str, about: str) -> tuple[SecretKind, ...]:
    """Returns the kinds of secret that were taken out."""
    require_standing(user)
    name, text = redact(display_name), redact(about)
    user.display_name, user.about = name.text, text.text
    user.save(update_fields=["display_name", "about"])
    return (*name.kinds, *text.kinds)


@transaction.atomic
def change_role(*, actor: User, member: User, role: User.Role, reason: str = "") -> User:
    """Takes the lock on roles, so that two admins who demote each other at once leave one."""
    _lock_roles()
    is_still_admin = User.objects.filter(pk=actor.pk, role=User.Role.ADMIN).exists()
    require(is_admin(actor) and is_still_admin, "Only an admin can grant roles.")
    for bot in member.bots.order_by("pk"):  # before their owner, as when they write
        lock_member(bot)
    member = lock_member(member)
    if role == member.role:
        return member
    if role not in roles_for(member):
        raise ValidationError(f"{member.username} cannot be made {role.label.lower()}.")
    require_another_admin(member)
    grant_role(user=member, role=role, actor=actor, reason=reason)
    return member


def roles_for(member: User) -> list[User.Role]:
    """A suspended member can only be demoted, an admin has to sign in, and no bot outranks its owner."""
    highest = HIGHEST_ROLES.get(member.kind, User.Role.MEMBER)
    if member.owner:
        highest = min(highest, User.Role(member.owner.role))
    return [role for role in User.Role if role <= (member.role if member.is_suspended else highest)]


def require_another_admin(member: User) -> None:
    """Takes the lock on roles. For the transaction in which a member would stop being an admin."""
    _lock_roles()
    admins = User.objects.filter(role=User.Role.ADMIN, is_active=True).values_list("pk", flat=True)
    if list(admins) == [member.pk]:
        raise ValidationError("The forum needs an admin. Make someone else one first.")


@transaction.atomic
def grant_role(*, user: User, role: User.Role, actor: User | None = None, reason: str = "") -> None:
    """Checks nothing. With no actor, it is the operator's doing. A demotion takes their bots along."""
    was, user.role = User.Role(user.role), role
    user.save(update_fields=["role"])
    roles = {"role": role.name.lower(), "was": was.name.lower()}
    record(Event.Kind.ROLE_GRANTED, actor=actor, post=None, reason=reason, user=user.pk, **roles)
    for bot in user.bots.filter(role__gt=role):
        grant_role(user=bot, role=role, actor=actor, reason=reason)


def make_setup_key() -> str | None:
    """A key that makes its holder the first admin, or None once there is one."""
    return None if _has_admin() else signing.dumps(SETUP_PURPOSE, salt=SETUP_PURPOSE)


def is_valid_setup_key(key: str) -> bool:
    try:
        signing.loads(key, salt=SETUP_PURPOSE, max_age=SETUP_KEY_LIFE)
    except signing.BadSignature:
        return False
    return not _has_admin()


@transaction.atomic
def make_first_admin(*, user: User, key: str) -> None:
    """Takes the lock on roles, so that a key used twice at once still makes one admin."""
    _lock_roles()
    require(is_valid_setup_key(key), "This link has been used or has expired.")
    grant_role(user=user, role=User.Role.ADMIN)


def _has_admin() -> bool:
    return User.objects.filter(role=User.Role.ADMIN).exists()


def _lock_roles() -> None:
    lock_named("roles")
