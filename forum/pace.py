"""How often a member may write. Only the number of writes counts, never their length or links."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils import timezone

from forum.locks import lock_named
from forum.models import Event, User
from forum.reputation import reputation_of

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
TRUSTED_REPUTATION = 15
TRUSTED_AGE = timedelta(days=30)
TRUSTED_FACTOR = 10


@dataclass(frozen=True)
class Allowance:
    """A newcomer's, shared with their bots. Other members have `TRUSTED_FACTOR` times as much."""

    things: str
    an_hour: int
    a_day: int


ALLOWANCES = {
    Event.Kind.ASKED: Allowance("questions", 5, 15),
    Event.Kind.ANSWERED: Allowance("answers", 10, 30),
    Event.Kind.COMMENTED: Allowance("comments", 20, 60),
    Event.Kind.EDITED: Allowance("edits", 30, 100),
    Event.Kind.RETAGGED: Allowance("retags", 30, 100),
    Event.Kind.CORRECTED: Allowance("corrections", 30, 100),
    Event.Kind.ACCEPTED: Allowance("acceptances", 30, 100),
    Event.Kind.RESTORED: Allowance("restored posts", 30, 100),
    Event.Kind.VOTED: Allowance("votes", 40, 120),
    Event.Kind.FLAGGED: Allowance("flags", 10, 30),
    Event.Kind.DUPLICATE_SUGGESTED: Allowance("suggestions", 10, 30),
    Event.Kind.TOKEN_ISSUED: Allowance("tokens", 10, 30),
    Event.Kind.BOT_CREATED: Allowance("bots", 3, 5),
}
UPLOADS = Allowance("images", 15, 40)


class TooFast(PermissionDenied):
    def __init__(self, limit: str, wait: timedelta) -> None:
        self.seconds = ceil(wait.total_seconds())
        minutes = ceil(self.seconds / 60)
        number, unit = (minutes, "minute") if minutes < 120 else (ceil(minutes / 60), "hour")
        if self.seconds < 60:
            number, unit = self.seconds, "second"
        super().__init__(f"{limit} Try again in {number} {unit}{'s' * (number != 1)}.")


def check_pace(user: User, kind: Event.Kind) -> None:
    """Call it in the transaction that will record an event of this kind."""
    check_allowance(user, ALLOWANCES[kind], Event.objects.filter(actor__in=user.household, kind=kind))


def check_allowance(user: User, allowance: Allowance, earlier: QuerySet[Any]) -> None:
    """Call it in the transaction that will add to `earlier`: the household's rows, with a `created_at`."""
    user = user.owner or user  # a bot spends its owner's allowance
    if not settings.RATE_LIMITS or user.kind != User.Kind.PERSON or user.role >= User.Role.MODERATOR:
        return
    lock_named(f"pace-{user.pk}")  # requests that come at once are counted one after another
    now = timezone.now()
    recent = earlier.filter(created_at__gt=now - DAY).order_by("-created_at")
    times = list(recent.values_list("created_at", flat=True))
    if len(times) < allowance.an_hour:
        return
    who, factor = ("A newcomer's", 1) if is_newcomer(user) else ("A member's", TRUSTED_FACTOR)
    windows = [(allowance.an_hour * factor, HOUR, "an hour"), (allowance.a_day * factor, DAY, "a day")]
    waits = [
        (times[most - 1] + window - now, f"{who} limit is {most} {allowance.things} {words}.")
        for most, window, words in windows
        if len(times) >= most and times[most - 1] + window > now
    ]
    if waits:
        wait, limit = max(waits)
        raise TooFast(limit, wait)


def is_newcomer(user: User, *, reputation: int | None = None) -> bool:
    """Give the reputation where it is at hand: a prolific member's is slow to count."""
    if timezone.now() - user.date_joined >= TRUSTED_AGE:
        return False
    return (reputation_of(user) if reputation is None else reputation) < TRUSTED_REPUTATION
