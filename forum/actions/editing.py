"""Changing, deleting and restoring posts. None of these loses any text."""

from collections.abc import Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from forum import signals
from forum.actions.accepting import settle_acceptance
from forum.actions.flagging import resolve_flags
from forum.actions.ledger import lock_post, lock_writer, record
from forum.actions.tagging import choose_tags
from forum.actions.writing import prepare, render_for
from forum.markup.posts import VERSION
from forum.models import Event, Flag, Post, Revision, User
from forum.pace import check_pace
from forum.permissions import (
    can_edit,
    can_purge,
    can_restore,
    is_author,
    is_moderator,
    require,
    require_open,
)
from forum.synonyms import look_up
from forum.tags import clean_tags, tags_of
from pastes.secrets import redact


class EditConflict(ValidationError):
    def __init__(self, revision: int) -> None:
        super().__init__("This post was edited while you were writing. Save again to replace that edit.")
        self.revision = revision


def edit_post(
    *,
    editor: User,
    post: Post,
    body: str | None = None,
    title: str | None = None,
    tags: Sequence[str] | None = None,
    add_tags: Sequence[str] = (),
    remove_tags: Sequence[str] = (),
    summary: str = "",
    based_on: int | None = None,
) -> Post:
    """Locks the thread. What is None stays as it is under the lock.

    `based_on` is the revision that the editor saw. Title and tags are a question's: `tags` replaces them all.
    """
    add_tags = clean_tags(add_tags if tags is None else tags)
    writing = prepare(title=title or "", body=body or "", summary=summary, imported=bool(post.source))
    with transaction.atomic():
        post = lock_post(post)
        require_open(editor, post.question)
        require(can_edit(editor, post), "Only its author or a moderator can edit a post.")
        question = post.question
        text = post.body if body is None else writing.body
        revision = Revision(post=post, editor=editor, body=text, summary=writing.summary)
        retitled = False
        if post.is_question:
            revision.title = writing.title or question.title
            if tags is not None:
                kept = {tag.name for tag in look_up(add_tags).values()}
                remove_tags = [name for name in tags_of(question) if name not in kept]
            revision.tags_added, revision.tags_removed = choose_tags(
                question, add=add_tags, remove=remove_tags
            )
            retitled = revision.title != question.title
        if not (retitled or revision.tags_added or revision.tags_removed or text != post.body):
            return post
        if based_on not in (None, post.revision):
            raise EditConflict(post.revision)
        check_pace(editor, Event.Kind.EDITED)

        if retitled:
            question.title = revision.title
            question.save(update_fields=["title"])
        if body is None:
            post.redactions = writing.redactions
        else:
            writing.put_on(post)
        post.revision = revision.number = post.revision + 1
        post.edited_at = revision.created_at
        post.save()
        revision.save()
        record(Event.Kind.EDITED, actor=editor, post=post, revision=post.revision)
        signals.post_changed.send(Post, post=post)
    return post


@transaction.atomic
def delete_post(*, actor: User, post: Post, reason: str = "", based_on: int | None = None) -> None:
    """Locks the thread. Deleting a question's text deletes the thread; deleting another's post hides it."""
    post = lock_post(post)
    if based_on not in (None, post.revision) and can_edit(actor, post):
        raise EditConflict(post.revision)
    if is_moderator(actor) and not is_author(actor, post):
        hide_post(actor=actor, post=post, reason=reason)
        return
    if can_restore(actor, post):
        return  # a second click
    require_open(actor, post.question)
    require(can_edit(actor, post), "Only its author or a moderator can delete a post.")
    mark_deleted(post, at=timezone.now(), by=actor)
    record(Event.Kind.DELETED, actor=actor, post=post, reason=reason)


@transaction.atomic
def hide_post(*, actor: User, post: Post, reason: str = "") -> None:
    """Locks the thread. The author sees the reason, and cannot restore it even if they had deleted it."""
    require(is_moderator(actor), "Only a moderator can hide a post.")
    post = lock_post(post)
    author_could_restore = post.deleted_by_id == post.author_id and not is_author(actor, post)
    if post.deleted_at is None or author_could_restore:
        was_deleted = post.is_deleted
        mark_deleted(post, at=timezone.now(), by=actor, reason=redact(reason).text)
        record(Event.Kind.HIDDEN, actor=actor, post=post, reason=reason, was_deleted=was_deleted)
    resolve_flags(actor=actor, post=post, outcome=Flag.Outcome.UPHELD)


@transaction.atomic
def restore_post(*, actor: User, post: Post, reason: str = "") -> None:
    """Locks the thread. An accepted answer is accepted again, unless another has taken its place."""
    post = lock_post(post)
    lock_writer(actor)
    if post.deleted_at is None and can_purge(actor, post):
        return  # a second click
    require(can_restore(actor, post), "Only whoever deleted their own post, or a moderator, can restore it.")
    check_pace(actor, Event.Kind.RESTORED)
    mark_deleted(post, at=None, by=None)
    record(Event.Kind.RESTORED, actor=actor, post=post, reason=reason)


def render_again(post: Post) -> None:
    """Takes no lock: an edit made meanwhile has a newer revision, and is left alone."""
    unchanged = Post.objects.filter(pk=post.pk, revision=post.revision)
    unchanged.update(body_html=render_for(post), html_version=VERSION)


def mark_deleted(post: Post, *, at: datetime | None, by: User | None, reason: str = "") -> None:
    """Restores, when `at` is None. The caller holds the thread's lock, checks the actor and records it."""
    post.deleted_at, post.deleted_by, post.deleted_reason = at, by, reason
    post.save(update_fields=["deleted_at", "deleted_by", "deleted_reason"])
    if post.is_question:
        post.question.deleted_at = at
        post.question.save(update_fields=["deleted_at"])
    settle_acceptance(post)
    signals.post_changed.send(Post, post=post)
