"""Following threads and tags. These choices are private, so they record no event."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from forum.actions.ledger import lock_question
from forum.actions.tagging import tags_named
from forum.inbox.follows import choices_on
from forum.models import Follow, Question, Tag, User


@transaction.atomic
def follow(*, user: User, subject: Question | Tag) -> None:
    """Locks the thread, or the names of tags."""
    choice, _ = user.follows.get_or_create(**_place(_locked(subject)))
    if not choice.is_following:
        choice.is_following, choice.since = True, timezone.now()
        choice.save()


@transaction.atomic
def unfollow(*, user: User, subject: Question | Tag) -> None:
    """Locks as `follow` does. Leaving a thread leaves every question that is merged into it."""
    subject = _locked(subject)
    user.follows.get_or_create(**_place(subject))
    choices_on(subject).filter(user=user).update(is_following=False)


def follow_by_default(*, user: User, question: Question) -> None:
    """For whoever writes in a thread, unless they chose to leave it. The caller holds the thread's lock."""
    choices = set(choices_on(question).filter(user=user).values_list("is_following", flat=True))
    if choices != {False}:
        Follow.objects.bulk_create([Follow(user=user, question=question)], ignore_conflicts=True)


def _locked(subject: Question | Tag) -> Question | Tag:
    if isinstance(subject, Question):
        return lock_question(subject.pk)
    return tags_named([subject.name])[subject.name]


def _place(subject: Question | Tag) -> dict[str, Any]:
    return {"tag_id": subject.pk} if isinstance(subject, Tag) else {"question_id": subject.thread_id}
