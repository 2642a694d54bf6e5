"""Reads who follows what. A thread's followers are those of any question in it, so merges move nothing."""

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from forum.access import listed_questions
from forum.merges import questions_of
from forum.models import Follow, Question, Tag, User
from forum.prepared import prepared


def hearing_members() -> QuerySet[User]:
    """Imported, sample and deleted accounts have nobody behind them to hear."""
    return User.objects.filter(kind__in=[User.Kind.PERSON, User.Kind.BOT], is_active=True)


def choices_on(subject: Question | Tag) -> QuerySet[Follow]:
    """Includes the choices not to follow."""
    if isinstance(subject, Tag):
        return Follow.objects.filter(tag__name=subject.name)  # a built-in tag is unsaved until it is used
    return Follow.objects.filter(question__in=questions_of(subject.thread_id))


def follows_of(subject: Question | Tag) -> QuerySet[Follow]:
    return choices_on(subject).filter(is_following=True)


def is_following(user: User, subject: Question | Tag) -> bool:
    if isinstance(subject, Tag):
        return bool(_tag_follows(user.pk, subject.name))
    return follows_of(subject).filter(user=user).exists()


def followed_threads(user: User) -> QuerySet[Question]:
    follows = user.follows.filter(is_following=True, question__isnull=False)
    return listed_questions().filter(
        pk__in=follows.values(thread=Coalesce("question__merged_root", "question"))
    )


def followed_tags(user: User) -> QuerySet[Tag]:
    return Tag.objects.filter(follows__user=user, follows__is_following=True).order_by("name")


@prepared
def _tag_follows(member_id: int, tag_name: str) -> QuerySet[Follow]:
    return follows_of(Tag(name=tag_name)).filter(user=member_id)
