"""Members flag posts, and moderators resolve the flags. Hiding a post resolves its flags too."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from forum.actions.ledger import lock_post, record
from forum.models import Event, Flag, Post, User
from forum.pace import check_pace
from forum.permissions import can_flag, is_moderator, require, require_standing
from pastes.secrets import redact


@transaction.atomic
def flag_post(*, flagger: User, post: Post, kind: str, note: str = "") -> Flag:
    """Locks the thread. A person and their bots flag a post once."""
    require_standing(flagger)
    post = lock_post(post)
    require(can_flag(flagger, post), "This post has been deleted.")
    if kind == Flag.Kind.OTHER and not note.strip():
        raise ValidationError("Say in the note what is wrong.")
    if post.flags.filter(flagger__in=flagger.household).exists():
        raise ValidationError("You have flagged this post already.")
    check_pace(flagger, Event.Kind.FLAGGED)
    flag = Flag.objects.create(post=post, flagger=flagger, kind=kind, note=redact(note).text)
    record(Event.Kind.FLAGGED, actor=flagger, post=post, flag=kind)
    return flag


@transaction.atomic
def resolve_flags(*, actor: User, post: Post, outcome: str, reason: str = "", kind: str = "") -> int:
    """Locks the thread. Resolves the post's waiting flags, or those of one kind, and returns how many."""
    require(is_moderator(actor), "Only a moderator can resolve flags.")
    post = lock_post(post)
    waiting = post.flags.filter(outcome="", kind__in=[kind] if kind else Flag.Kind.values)
    count = waiting.update(outcome=outcome, resolved_at=timezone.now())
    if count:
        record(Event.Kind.FLAG_RESOLVED, actor=actor, post=post, reason=reason, outcome=outcome, count=count)
    return count
