"""Bot accounts. A member's has their standing and at most their role; one with no owner is the operator's."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from forum.actions.accounts import grant_role
from forum.actions.ledger import lock_member, record
from forum.models import Event, User
from forum.pace import check_pace
from forum.permissions import require, require_standing
from pastes.secrets import redact

MOST_BOTS = 5


@transaction.atomic
def make_bot(*, owner: User, username: str, about: str = "") -> User:
    """Locks the owner."""
    owner = lock_member(owner)
    require_standing(owner)
    require(owner.kind == User.Kind.PERSON, "Only a person can own a bot.")
    if owner.bots.filter(suspended_until__gt=timezone.now()).exists():
        raise ValidationError("One of your bots is suspended. You can make another when that ends.")
    if owner.bots.filter(kind=User.Kind.BOT).count() >= MOST_BOTS:
        raise ValidationError(f"You can have at most {MOST_BOTS} bots. Delete one first.")
    check_pace(owner, Event.Kind.BOT_CREATED)
    return _add_bot(User(username=username, owner=owner, about=redact(about).text), actor=owner)


@transaction.atomic
def provide_account(*, username: str, owner_name: str | None = None) -> User:
    """For the operator. A missing account is made as a bot, and a bot of the operator's may get an owner."""
    owner = _find_owner(owner_name) if owner_name is not None else None
    account = User.objects.filter(username__iexact=username).first()
    if account is None:
        return _add_bot(User(username=username, owner=owner), actor=None)
    if owner and owner != account.owner:
        _hand_over(account, owner)
    return account


def _add_bot(bot: User, *, actor: User | None) -> User:
    bot.kind = User.Kind.BOT
    bot.set_unusable_password()
    bot.full_clean(validate_unique=False)  # a constraint checks the name, in any case
    try:
        bot.save()
    except IntegrityError:
        raise ValidationError("That username is taken.") from None
    record(Event.Kind.BOT_CREATED, actor=actor, user=bot.pk)
    return bot


def _find_owner(username: str) -> User:
    owner = User.objects.filter(username__iexact=username, kind=User.Kind.PERSON, is_active=True).first()
    if owner is None:
        raise ValidationError(f"There is no person named {username} to own a bot.")
    return owner


def _hand_over(bot: User, owner: User) -> None:
    if not bot.is_bot:
        raise ValidationError(f"{bot.username} is not a bot, and cannot have an owner.")
    if bot.owner:
        raise ValidationError(f"{bot.username} belongs to {bot.owner.username}.")
    bot.owner = owner
    bot.save(update_fields=["owner"])
    if bot.role > owner.role:
        grant_role(user=bot, role=User.Role(owner.role))
