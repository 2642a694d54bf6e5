"""Stores the notifications of an event, as each member wants them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from forum.inbox.follows import hearing_members
from forum.inbox.reading import recount
from forum.models import Event, Notification, Post, Preference, User

MAILABLE = Q(kind=User.Kind.PERSON, is_active=True) & ~Q(email="")
BATCH_SIZE = 1000


@dataclass(frozen=True)
class Reason:
    """Why one member should hear of an event."""

    user_id: int
    kind: Notification.Kind
    post: Post
    other_id: int | None = None


def tell(event: Event, reasons: Sequence[Reason]) -> None:
    """Each member hears once, for the first of their reasons that they have not turned off.

    Safe to repeat: the table's constraints drop what was already told.
    """
    user_ids = {reason.user_id for reason in reasons} - {event.actor_id}
    members = hearing_members().filter(pk__in=user_ids)
    untold = set(members.values_list("pk", flat=True))
    mailable = set(members.filter(MAILABLE).values_list("pk", flat=True))
    preferences = {(each.user_id, each.kind): each for each in Preference.objects.filter(user__in=untold)}
    default, now = Preference(), timezone.now()

    notifications = []
    for reason in reasons:
        wanted = preferences.get((reason.user_id, reason.kind), default)
        by_mail = wanted.email and reason.user_id in mailable
        if reason.user_id in untold and (wanted.inbox or by_mail):
            untold.remove(reason.user_id)
            notifications.append(
                Notification(
                    user_id=reason.user_id,
                    event_id=event.pk,
                    kind=reason.kind,
                    post_id=reason.post.pk,
                    other_id=reason.other_id,
                    in_inbox=wanted.inbox,
                    mail_due_at=now if by_mail else None,
                )
            )
    Notification.objects.bulk_create(notifications, BATCH_SIZE, ignore_conflicts=True)
    recount(list(Notification.objects.filter(event=event).values_list("user", flat=True)))
