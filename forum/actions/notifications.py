"""What members do with their own notifications. These are private, so they record no event."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, Q, QuerySet
from django.utils import timezone

from forum.actions.ledger import lock_member
from forum.inbox.follows import follows_of
from forum.inbox.reading import UNREAD, recount
from forum.merges import questions_of
from forum.models import Notification, Preference, Question, User, Visitor
from forum.prepared import prepared


def mark_read(*, user: User, ids: Collection[int] | None = None, up_to: int | None = None) -> None:
    """Marks those given, or else all. `up_to` spares any that came after the newest that the member saw."""
    which = Q() if ids is None else Q(pk__in=ids)
    _mark_read(user, which if up_to is None else which & Q(pk__lte=up_to))


def visit_thread(*, user: Visitor, question: Question) -> bool:
    """Marks the thread's notifications as read, and says whether the visitor follows it.

    One query, unless there is something to mark.
    """
    if not isinstance(user, User):
        return False
    [(is_following, has_unread)] = _standing_in(question.thread_id, user.pk)
    if has_unread:
        _mark_read(user, _about(question.thread_id))
    return is_following


def renew_count(*, user: User) -> None:
    recount([user.pk])
    user.refresh_from_db(fields=["unread"])


@transaction.atomic
def set_preference(*, user: User, kind: str, inbox: bool | None = None, email: bool | None = None) -> None:
    """Changes the ways that are given. Turning mail off also stops any that is waiting to be sent."""
    ways = {way: wanted for way, wanted in {"inbox": inbox, "email": email}.items() if wanted is not None}
    Preference.objects.update_or_create(user=user, kind=kind, defaults=ways)
    if email is False:
        user.notifications.filter(kind=kind, mail_due_at__isnull=False).update(mail_due_at=None)


def forget_member(*, user: User) -> None:
    """For an account that is being deleted."""
    user.follows.all().delete()
    user.notifications.all().delete()
    user.preferences.all().delete()
    renew_count(user=user)


@prepared
def _standing_in(thread_id: int, member_id: int) -> QuerySet[User, tuple[bool, bool]]:
    follows = follows_of(Question(pk=thread_id)).filter(user=member_id)
    unread = Notification.objects.filter(UNREAD, _about(thread_id), user=member_id)
    return User.objects.filter(pk=member_id).values_list(Exists(follows), Exists(unread))


def _about(thread_id: int) -> Q:
    return Q(post__question__in=questions_of(thread_id))


@transaction.atomic
def _mark_read(user: User, which: Q) -> None:
    """Locks the member. Nobody needs mail about what they have already seen."""
    lock_member(user)
    user.notifications.filter(UNREAD, which).update(read_at=timezone.now(), mail_due_at=None)
    renew_count(user=user)
