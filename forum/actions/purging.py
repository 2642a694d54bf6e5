"""Erasing a leaked secret for good. The secret is never stored, logged or sent to the database."""

from collections.abc import Collection

from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from forum import limits, signals
from forum.actions.flagging import resolve_flags
from forum.actions.ledger import lock_post, record
from forum.actions.writing import render_for
from forum.erasing import KEY_LIKE, NOTE, Eraser, without_noise
from forum.markup.posts import VERSION
from forum.merges import questions_of
from forum.models import Event, Flag, Post, Revision, SpamRemoval, User
from forum.permissions import can_purge, is_moderator, require, require_standing

PURGED_TEXT = "[purged]"
DRAFTS = "drafts"  # where a session keeps what a visitor wrote before signing in


@sensitive_variables()
@transaction.atomic
def purge_secret(*, actor: User, post: Post, secret: str, reason: str = "") -> int:
    """Locks the thread, and erases the text from all of it. Returns how many posts held it.

    A purge cannot be undone, so an author's reaches other people's words only for a key of their own.
    """
    post = _lock_for_purging(actor, post)
    secret = secret.strip()
    if len(without_noise(secret)) < limits.SHORTEST_SECRET or secret in NOTE:
        raise ValidationError(f"Give the whole secret, of at least {limits.SHORTEST_SECRET} characters.")
    eraser = Eraser([secret])
    holders = {
        each.pk: each
        for each in _thread_of(post).select_related("question").order_by("pk")
        if eraser.finds(*_texts_of(each))
    }
    if post.pk not in holders:
        raise ValidationError("That text is not in this post or its history. Copy it exactly.")
    reaches_others = is_moderator(actor) or _is_own_key(actor, secret, eraser, holders.values())
    if not reaches_others and any(holder.author_id != actor.pk for holder in holders.values()):
        raise ValidationError(
            "Other people's posts hold that text too, so only a moderator can purge it. "
            "Flag your post as a leaked secret."
        )

    for holder in holders.values():
        _erase_from(holder, eraser, actor)
    if reaches_others:
        _erase_from_remarks(post, eraser)
        _erase_from_drafts(eraser)
    else:
        _erase_from_own_remarks(actor, post, eraser)
    _announce(post, eraser, changed=holders.keys(), reaches_others=reaches_others)
    _record(actor, post, eraser.text(reason), posts=len(holders))
    return len(holders)


@sensitive_variables()
@transaction.atomic
def purge_history(*, actor: User, post: Post, reason: str = "") -> int:
    """Locks the thread, and blanks every revision but the latest. Returns how many that was."""
    post = _lock_for_purging(actor, post)
    earlier = unpurged_revisions(post)
    before = "\n".join(text for texts in earlier.values_list("title", "body") for text in texts)
    eraser = Eraser.of_keys_removed(before=before, after=f"{post.question.title}\n{post.body}")
    count = earlier.update(title="", body=PURGED_TEXT, summary="")
    if not count:
        raise ValidationError(
            "This post has no earlier revisions. Edit the secret out first, or give its text."
        )
    eraser.rows(post.revisions.all(), "summary")
    _erase_from_remarks(post, eraser)
    _announce(post, eraser, changed={post.pk}, reaches_others=True)
    _record(actor, post, eraser.text(reason), revisions=count)
    return count


def unpurged_revisions(post: Post) -> QuerySet[Revision]:
    return post.revisions.filter(number__lt=post.revision).exclude(body=PURGED_TEXT)


def _lock_for_purging(actor: User, post: Post) -> Post:
    require_standing(actor)
    post = lock_post(post)
    require(can_purge(actor, post), "Only its author or a moderator can purge a post. Flag it instead.")
    return post


def _thread_of(post: Post) -> QuerySet[Post]:
    return Post.objects.filter(question__in=questions_of(post.question.thread_id))


def _texts_of(post: Post) -> list[str]:
    history = post.revisions.values_list("title", "body", "summary")
    title = post.question.title if post.is_question else ""
    return [title, post.body, *(text for texts in history for text in texts)]


def _is_own_key(author: User, secret: str, eraser: Eraser, holders: Collection[Post]) -> bool:
    """It looks like a key, and they were the first in the thread to write it."""
    if " " in secret or not KEY_LIKE.search(without_noise(secret)) or any(each.source for each in holders):
        return False
    revisions = Revision.objects.filter(post__in=holders).order_by("pk")
    first = next((each for each in revisions if eraser.finds(each.title, each.body, each.summary)), None)
    return first is not None and first.editor_id == author.pk


def _erase_from(post: Post, eraser: Eraser, actor: User) -> None:
    eraser.rows(post.revisions.all(), "title", "body", "summary", "tags_added", "tags_removed")
    title = post.question.title if post.is_question else ""
    if not eraser.finds(title, post.body):
        return
    if post.is_question:
        post.question.title = title = eraser.text(title)
        post.question.save(update_fields=["title"])
    post.body = eraser.text(post.body)
    post.body_html, post.html_version = render_for(post), VERSION
    # As a new revision, it stops an open editor or a running render from writing the secret back.
    post.revision, post.edited_at = post.revision + 1, timezone.now()
    post.save(update_fields=["body", "body_html", "html_version", "revision", "edited_at"])
    post.revisions.create(
        number=post.revision, editor=actor, title=title, body=post.body, summary="Purged a secret"
    )


def _erase_from_drafts(eraser: Eraser) -> None:
    """Drafts belong to visitors who have not signed in, so any session may hold one."""
    for session in Session.objects.iterator():
        data = session.get_decoded()
        erased = [[form, eraser.data(fields)] for form, fields in data.get(DRAFTS, [])]
        if erased != data.get(DRAFTS, []):
            encoded = SessionStore().encode(data | {DRAFTS: erased})
            Session.objects.filter(pk=session.pk).update(session_data=encoded)


def _erase_from_remarks(post: Post, eraser: Eraser) -> None:
    """The notes and reasons around the thread's posts and their writers."""
    thread = _thread_of(post)
    questions = questions_of(post.question.thread_id)
    eraser.rows(questions, "closed_reason", "merge_reason")
    eraser.rows(thread, "deleted_reason")
    eraser.rows(Flag.objects.filter(post__in=thread), "note")
    eraser.rows(Event.objects.filter(question__in=questions).exclude(reason=""), "reason")
    writers = list(thread.exclude(author=None).values_list("author", flat=True).distinct())
    eraser.rows(Event.objects.filter(details__has_key="user", details__user__in=writers), "reason")
    eraser.rows(User.objects.filter(pk__in=writers), "suspension_reason")
    eraser.rows(SpamRemoval.objects.filter(member__in=writers), "earlier_suspension_reason")


def _erase_from_own_remarks(author: User, post: Post, eraser: Eraser) -> None:
    thread = _thread_of(post)
    eraser.rows(Flag.objects.filter(post__in=thread, flagger=author), "note")
    eraser.rows(Event.objects.filter(post__in=thread, actor=author).exclude(reason=""), "reason")


def _announce(post: Post, eraser: Eraser, *, changed: Collection[int], reaches_others: bool) -> None:
    """Has all that was derived made again. A question's report and index entry draw on its whole thread."""
    for each in _thread_of(post).filter(Q(pk__in=changed) | Q(kind=Post.Kind.QUESTION)).order_by("pk"):
        is_reached = reaches_others or each.pk in changed
        signals.post_purged.send(Post, post=each, eraser=eraser if is_reached else Eraser([]))


def _record(actor: User, post: Post, reason: str, **count: int) -> None:
    record(Event.Kind.PURGED, actor=actor, post=post, reason=reason, **count)
    if is_moderator(actor):
        resolve_flags(actor=actor, post=post, outcome=Flag.Outcome.UPHELD, kind=Flag.Kind.SECRET)
