"""Erasing a leaked secret for good. The secret is never stored, logged or sent to the database."""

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
from forum.erasing import NOTE, Eraser, without_noise
from forum.markup.posts import VERSION
from forum.merges import questions_of
from forum.models import Event, Flag, Post, Revision, SpamRemoval, User
from forum.permissions import can_purge, is_moderator, require, require_standing

PURGED_TEXT = "[purged]"
DRAFTS = "drafts"  # where a session keeps what a visitor wrote before signing in


@sensitive_variables()
@transaction.atomic
def purge_secret(*, actor: User, post: Post, secret: str, reason: str = "") -> int:
    """Locks the thread, and erases the text from all of it. Returns how many posts held it."""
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
    if not is_moderator(actor):
        _require_own(actor, secret, eraser, list(holders.values()))

    for holder in holders.values():
        _erase_from(holder, eraser, actor)
    _erase_from_drafts(eraser)
    _finish(actor, post, eraser, reason, changed=set(holders), posts=len(holders))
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
    _finish(actor, post, eraser, reason, changed={post.pk}, revisions=count)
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


def _require_own(author: User, secret: str, eraser: Eraser, holders: list[Post]) -> None:
    """A purge cannot be undone, so an author must not be able to turn it on other people's words."""
    if all(holder.author_id == author.pk for holder in holders):
        return
    revisions = Revision.objects.filter(post__in=holders).order_by("pk")
    first = next((each for each in revisions if eraser.finds(each.title, each.body, each.summary)), None)
    is_own_key = first is not None and first.editor_id == author.pk and " " not in secret
    if not is_own_key or any(holder.source for holder in holders):
        raise ValidationError(
            "Other people's posts hold that text too, so only a moderator can purge it. "
            "Flag your post as a leaked secret."
        )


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


def _finish(actor: User, post: Post, eraser: Eraser, reason: str, *, changed: set[int], **count: int) -> None:
    """Erases the notes and reasons around the posts, and has everything derived from them made again."""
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
    # A question's report and index entry also draw on the rest of its thread.
    for each in thread.filter(Q(pk__in=changed) | Q(kind=Post.Kind.QUESTION)).order_by("pk"):
        signals.post_purged.send(Post, post=each, eraser=eraser)
    record(Event.Kind.PURGED, actor=actor, post=post, reason=eraser.text(reason), **count)
    if is_moderator(actor):
        resolve_flags(actor=actor, post=post, outcome=Flag.Outcome.UPHELD, kind=Flag.Kind.SECRET)
