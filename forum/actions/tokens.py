"""Issuing and checking API tokens, which look like `unstuck_1a2b3c4d_` and 40 letters and digits."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string

from forum.actions.accounts import grant_role, roles_for
from forum.actions.bots import provide_account
from forum.actions.ledger import lock_member, record
from forum.keys import digest_of
from forum.models import Event, Token, User
from forum.pace import check_pace
from forum.permissions import can_issue_for, can_revoke_for, require, require_standing
from pastes.secrets import redact

MOST_TOKENS = 20  # of one account, made in the site
LONGEST_NAME = 60
LONGEST_LIFE_DAYS = 3_650
USE_NOTED_EVERY = timedelta(minutes=5)


class AlreadyIssued(ValidationError):
    def __init__(self) -> None:
        super().__init__("That token was made already, and is shown only once. If it is lost, revoke it.")


@transaction.atomic
def issue_token(
    *,
    owner: User,
    scopes: Collection[str],
    name: str = "",
    days: int | None = None,
    actor: User | None = None,
    nonce: str = "",
) -> str:
    """Returns the token, which cannot be had again. With no actor, it is the operator's doing.

    A bot gets the role that the scopes need, if its owner has that role. No `days` means for good.
    """
    if owner.kind not in (User.Kind.PERSON, User.Kind.BOT):
        raise ValidationError(f"{owner.username} is an imported or deleted author, and cannot have a token.")
    if Token.Scope.MODERATE in scopes and not owner.is_moderator:
        if not owner.is_bot or User.Role.MODERATOR not in roles_for(owner):
            who = (owner.owner or owner).username
            raise ValidationError(f"{who} is not a moderator, so this token cannot moderate.")
        grant_role(user=owner, role=User.Role.MODERATOR, actor=actor)
    prefix = f"unstuck_{secrets.token_hex(4)}"
    key = f"{prefix}_{get_random_string(40)}"
    token = owner.tokens.create(
        name=redact(name).text,
        prefix=prefix,
        digest=digest_of(key),
        scopes=[scope for scope in Token.Scope.values if scope in scopes],
        expires_at=None if days is None else timezone.now() + timedelta(days=days),
    )
    details = {"user": owner.pk, "prefix": prefix, "scopes": token.scopes, "nonce": nonce}
    record(Event.Kind.TOKEN_ISSUED, actor=actor, post=None, reason="", **details)
    return key


@transaction.atomic
def make_token(
    *, actor: User, owner: User, name: str, scopes: Collection[str], days: int | None, nonce: str
) -> str:
    """Locks the account. A member's token, or their bot's. One `nonce` makes one, even if that is revoked."""
    require(can_issue_for(actor, owner), "Only its owner can make a token for a bot.")
    owner = lock_member(owner)
    require_standing(owner)
    if Event.objects.filter(actor=actor, kind=Event.Kind.TOKEN_ISSUED, details__nonce=nonce).exists():
        raise AlreadyIssued
    if owner.tokens.count() >= MOST_TOKENS:
        raise ValidationError(f"An account can have at most {MOST_TOKENS} tokens. Revoke one first.")
    check_pace(actor, Event.Kind.TOKEN_ISSUED)
    return issue_token(owner=owner, scopes=scopes, name=name, days=days, actor=actor, nonce=nonce)


@transaction.atomic
def issue_token_by_name(
    *, name: str, scopes: Collection[str], bot_owner: str | None = None, days: int | None = None
) -> str:
    """For the operator. A missing account is made as a bot."""
    owner = provide_account(username=name, owner_name=bot_owner)
    return issue_token(owner=owner, scopes=scopes, name="From the command line", days=days)


@transaction.atomic
def revoke_token(*, actor: User, token: Token) -> None:
    require(can_revoke_for(actor, token.owner), "Only its owner can revoke a token, or an admin a bot's.")
    count, _ = Token.objects.filter(pk=token.pk).delete()
    if count:
        record(Event.Kind.TOKENS_REVOKED, actor=actor, user=token.owner_id, count=count)


@transaction.atomic
def revoke_tokens(*, name: str) -> int:
    """For the operator. Revokes all of an account's tokens, and returns how many there were."""
    owner = User.objects.filter(username__iexact=name).first()
    if owner is None:
        raise ValidationError(f"There is no account named {name}.")
    count, _ = owner.tokens.all().delete()
    record(Event.Kind.TOKENS_REVOKED, actor=None, user=owner.pk, count=count)
    return count


def find_token(key: str) -> Token | None:
    """It may have expired, which its holder should be told."""
    if not (key.isascii() and key.isprintable()):
        return None
    live = Token.objects.filter(owner__is_active=True).exclude(owner__owner__is_active=False)
    candidates = live.select_related("owner__owner").filter(prefix=key.rpartition("_")[0])
    return next((token for token in candidates if constant_time_compare(token.digest, digest_of(key))), None)


def note_use(token: Token) -> None:
    """Only now and then, so that reading does not become writing."""
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at >= USE_NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
