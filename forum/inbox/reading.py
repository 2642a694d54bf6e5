"""Reads an inbox, and keeps the count of it that every page shows."""

from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import F, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from forum.access import visible_posts, visible_questions
from forum.models import Event, Notification, Post, Preference, Question, User
from forum.subqueries import has_row

Kind = Notification.Kind
UNREAD = Q(in_inbox=True, read_at=None)
LOCKED_AT_ONCE = 100  # asking a question waits for its author's lock
MOST_COUNTED = 1_000  # of a member's unread notifications, since each is judged again for every count


class CountOf(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"


def standing() -> QuerySet[Notification]:
    """The notifications that are still true, about what anyone may see or what was hidden of one's own.

    So a moderator, who can open hidden spam, is spared its notifications too.
    """
    anyone = AnonymousUser()
    resolved = Question.objects.filter(accepted_answer__isnull=False)
    # Nothing is joined to the notifications: to count some hundreds, PostgreSQL would read whole tables.
    thread = Coalesce(OuterRef("question__merged_root"), OuterRef("question"))
    in_resolved_threads = Post.objects.filter(has_row(resolved.filter(pk=thread)))
    event = Event.objects.filter(pk=OuterRef(OuterRef("event")))
    # Not restored since, and in a thread that its author can still open.
    hidden = Post.objects.filter(
        Q(question__deleted_at=None) | Q(question__author=F("author")),
        Q(parent__deleted_at=None) | Q(parent__author=F("author")),
        deleted_at__lte=Subquery(event.values("created_at")),
    )
    return Notification.objects.filter(
        Q(kind=Kind.HIDDEN) | has_row(visible_posts(anyone).filter(pk=OuterRef("post"))),
        ~Q(kind=Kind.HIDDEN) | has_row(hidden.filter(pk=OuterRef("post"))),
        Q(other=None) | has_row(visible_questions(anyone).filter(pk=OuterRef("other"))),
        ~Q(kind=Kind.ACCEPTED) | has_row(resolved.filter(accepted_answer=OuterRef("post"))),
        ~Q(kind=Kind.SOLVED) | has_row(in_resolved_threads.filter(pk=OuterRef("post"))),
    )


def inbox_of(user: User, *, only_unread: bool = False) -> QuerySet[Notification]:
    """Newest first, with all that `wording` needs."""
    notifications = standing().filter(UNREAD if only_unread else Q(in_inbox=True), user=user)
    related = notifications.select_related("event__actor", "post__question", "post__author", "other")
    return related.defer("post__body", "post__body_html").order_by("-pk")


def preferences_of(user: User) -> list[Preference]:
    """One for each kind, whether it is stored or the default."""
    stored = {preference.kind: preference for preference in user.preferences.all()}
    return [stored.get(kind) or Preference(user=user, kind=kind) for kind in Kind.values]


def recount(user_ids: Collection[int]) -> None:
    """Sets `User.unread`. It never waits for one member while it holds another, so it cannot deadlock."""
    ids = list(user_ids)
    for start in range(0, len(ids), LOCKED_AT_ONCE):
        batch = ids[start : start + LOCKED_AT_ONCE]
        for busy in set(batch) - _recount(batch, skip_locked=True):
            _recount([busy], skip_locked=False)


@transaction.atomic
def _recount(user_ids: Collection[int], *, skip_locked: bool) -> set[int]:
    """Locks the members first, so that the count sees whatever the last holder of the lock saw."""
    users = User.objects.filter(pk__in=user_ids).select_for_update(no_key=True, skip_locked=skip_locked)
    locked = set(users.values_list("pk", flat=True))
    unread = standing().filter(UNREAD, user=OuterRef("pk")).order_by("-pk").values("pk")[:MOST_COUNTED]
    User.objects.filter(pk__in=locked).update(unread=CountOf(unread, output_field=IntegerField()))
    return locked
