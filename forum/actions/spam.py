"""Removing all that a spammer did in one step, and putting it back."""

from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from forum.actions.editing import mark_deleted
from forum.actions.ledger import lock_member, lock_member_and_threads, lock_questions, record
from forum.actions.suspending import require_discipline
from forum.actions.voting import add_to_score
from forum.audit import done_to
from forum.models import Event, Flag, Post, SpamRemoval, User, Vote
from forum.models.users import FOR_GOOD
from pastes.secrets import redact

USUAL_REASON = "Spam"


@dataclass(frozen=True)
class Spam:
    """What a removal would change."""

    posts: QuerySet[Post]
    votes: QuerySet[Vote]
    flags_on: QuerySet[Flag]
    flags_by: QuerySet[Flag]
    # Other people's, which are out of sight while the spam that they hang on is.
    bystanders: QuerySet[Post]

    def threads(self) -> set[int]:
        written_in = self.posts.values_list("question", flat=True)
        return {*written_in, *self.votes.values_list("post__question", flat=True)}


def preview_spam(*, actor: User, member: User) -> Spam:
    require_discipline(actor, member)
    posts = member.posts.filter(deleted_at=None)
    questions = posts.filter(kind=Post.Kind.QUESTION).values("question")
    beneath = Q(parent__in=posts) | Q(question__in=questions)
    waiting = Flag.objects.filter(outcome="")
    return Spam(
        posts=posts,
        votes=member.votes.all(),
        flags_on=waiting.filter(post__author=member),
        flags_by=waiting.filter(flagger=member).exclude(post__author=member),
        bystanders=Post.objects.filter(beneath, deleted_at=None).exclude(author=member),
    )


@transaction.atomic
def remove_spam(*, actor: User, member: User, reason: str = "") -> SpamRemoval:
    """Locks every thread that the member wrote or voted in, and then the member."""
    spam = preview_spam(actor=actor, member=member)
    member = lock_member_and_threads(member, spam.threads)
    require_discipline(actor, member)
    posts, votes = list(spam.posts.order_by("pk")), list(spam.votes)
    if member.suspended_until == FOR_GOOD and not (posts or votes or spam.flags_on or spam.flags_by):
        raise ValidationError(f"{member.username} is suspended for good, and has nothing left to remove.")

    removal = SpamRemoval(
        member=member,
        votes=[[vote.pk, vote.post_id, vote.value, vote.created_at.isoformat()] for vote in votes],
        earlier_suspended_until=member.suspended_until,
        earlier_suspension_reason=member.suspension_reason,
    )
    now, shown_reason = removal.created_at, redact(reason).text or USUAL_REASON
    for vote in votes:
        add_to_score(vote.post_id, -vote.value)
        vote.delete()
    for post in posts:
        mark_deleted(post, at=now, by=actor, reason=shown_reason)
        record(Event.Kind.SWEPT, actor=None, post=post, change=Event.Kind.DELETED)
    spam.flags_on.update(outcome=Flag.Outcome.UPHELD, resolved_at=now)
    spam.flags_by.update(outcome=Flag.Outcome.DISMISSED, resolved_at=now)
    member.suspended_until, member.suspension_reason = FOR_GOOD, shown_reason
    member.save(update_fields=["suspended_until", "suspension_reason"])
    removal.save()
    counts = {"posts": len(posts), "votes": len(votes), "removal": removal.pk}
    record(Event.Kind.SPAM_REMOVED, actor=actor, post=None, reason=reason, user=member.pk, **counts)
    return removal


def latest_removal(member: User) -> SpamRemoval | None:
    """The one that can be undone."""
    return member.spam_removals.filter(undone_at=None).order_by("pk").last()


@transaction.atomic
def restore_spam(*, actor: User, member: User, reason: str = "") -> None:
    """Undoes the latest removal, under the same locks. Whatever a moderator has decided since stands."""
    require_discipline(actor, member)
    removal = latest_removal(member)
    if removal is None:
        raise ValidationError(f"There is no removal of {member.username}'s posts to undo.")
    hidden = member.posts.filter(deleted_at=removal.created_at)
    voted_on = Post.objects.filter(pk__in=[post_id for _, post_id, _, _ in removal.votes])
    lock_questions({*hidden.values_list("question", flat=True), *voted_on.values_list("question", flat=True)})
    member = lock_member(member)
    require_discipline(actor, member)
    if latest_removal(member) != removal:
        raise ValidationError("Another moderator has just done this.")

    _vote_again(removal, on=set(voted_on.exclude(votes__voter=member).values_list("pk", flat=True)))
    posts = list(hidden.order_by("pk"))
    for post in posts:
        mark_deleted(post, at=None, by=None)
        record(Event.Kind.SWEPT, actor=None, post=post, change=Event.Kind.RESTORED)
    resolved = Flag.objects.filter(Q(post__author=member) | Q(flagger=member), resolved_at=removal.created_at)
    resolved.update(outcome="", resolved_at=None)
    if not _was_judged_since(removal):
        member.suspended_until = removal.earlier_suspended_until
        member.suspension_reason = removal.earlier_suspension_reason
        member.save(update_fields=["suspended_until", "suspension_reason"])
    event = record(Event.Kind.SPAM_RESTORED, actor=actor, reason=reason, user=member.pk, posts=len(posts))
    removal.undone_at = event.created_at
    removal.save(update_fields=["undone_at"])


def _vote_again(removal: SpamRemoval, *, on: set[int]) -> None:
    for pk, post_id, value, time in removal.votes:
        if post_id in on:
            cast_at = datetime.fromisoformat(time)
            removal.member.votes.create(pk=pk, post_id=post_id, value=value, created_at=cast_at)
            add_to_score(post_id, value)


def _was_judged_since(removal: SpamRemoval) -> bool:
    judgements = done_to(removal.member).filter(kind__in=[Event.Kind.SUSPENDED, Event.Kind.REINSTATED])
    return judgements.filter(created_at__gt=removal.created_at).exists()
