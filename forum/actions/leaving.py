"""Deleting one's account. Its row stays, with nobody in it, for the posts, votes and events that name it."""

import secrets

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from forum import signals
from forum.access import visible_posts
from forum.actions.accepting import settle_acceptance
from forum.actions.accounts import require_another_admin
from forum.actions.editing import mark_deleted
from forum.actions.ledger import lock_member, lock_member_and_threads, lock_post, record
from forum.actions.notifications import forget_member
from forum.actions.uploading import erase_uploads
from forum.actions.writing import Writing, prepare
from forum.erasing import Eraser
from forum.mentions import posts_mentioning
from forum.merges import Tree
from forum.models import Event, Post, Question, Revision, User

DELETED_NAME = "Deleted member"
ERASED_TITLE = "A question by a deleted member"
ERASED_BODY = "*Erased when its author deleted their account.*"


@transaction.atomic
def leave_forum(*, user: User, erase_posts: bool) -> None:
    """Locks the roles, the threads to erase from, and then the member.

    Votes and any suspension stay on the row, so that a moderator can still remove a spammer who has left.
    """
    require_another_admin(user)
    if erase_posts:
        written_in = user.posts.values_list("question", flat=True)
        user = lock_member_and_threads(user, lambda: set(written_in.all()))
    else:
        user = lock_member(user)
    if user.kind == User.Kind.DELETED:
        return  # a second click
    if erase_posts:
        _erase_posts(user)
    erase_uploads(user.uploads.all() if erase_posts else user.uploads.exclude(posts__isnull=False))
    _erase_remarks(user)
    user.tokens.all().delete()
    forget_member(user=user)
    _make_anonymous(user)
    posts_mentioning(user).update(html_version="")  # to be rendered again, without the link
    record(Event.Kind.ACCOUNT_DELETED, actor=user, posts="erased" if erase_posts else "kept")


def _erase_posts(author: User) -> None:
    note = prepare(title=ERASED_TITLE, body=ERASED_BODY)
    Revision.objects.filter(editor=author).update(summary="")
    for post in author.posts.only("question").order_by("-pk"):
        _erase(lock_post(post), note, author)


def _erase(post: Post, note: Writing, author: User) -> None:
    title = note.title if post.is_question else ""
    note.put_on(post)
    # As a new revision, it stops an open editor or a running render from writing the text back.
    post.revision, post.edited_at = post.revision + 1, timezone.now()
    post.save()
    post.revisions.create(number=post.revision, editor=author)
    post.revisions.update(title=title, body=note.body, summary="")
    if post.is_question:
        post.question.title = title
        post.question.save(update_fields=["title"])
    for choice in ("accepted_answer", "own_choice", "merged_choice"):  # a note solves nothing
        Question.objects.filter(**{choice: post}).update(**{choice: None})
    if post.deleted_at or _holds_up_others(post, author):
        settle_acceptance(post)
        signals.post_changed.send(Post, post=post)
    else:
        mark_deleted(post, at=post.edited_at, by=author)
    signals.post_purged.send(Post, post=post, eraser=Eraser([]))  # all of it went, not some given words
    change = Event.Kind.DELETED if post.deleted_at else Event.Kind.EDITED
    record(Event.Kind.SWEPT, actor=None, post=post, change=change)


def _holds_up_others(post: Post, author: User) -> bool:
    """Whether deleting it would hide what other people wrote."""
    beneath = Q(parent=post)
    if post.is_question:
        beneath = Q(question__in=Tree(post.question.thread_id).branch(post.question))
    return visible_posts(AnonymousUser()).filter(beneath).exclude(author=author).exists()


def _erase_remarks(user: User) -> None:
    """What they told moderators. The reasons that they gave as a moderator are the audit log's."""
    user.flags.update(note="")
    user.spam_removals.update(earlier_suspension_reason="")
    as_a_member = Q(post__author=user) | Q(kind__in=[Event.Kind.FLAGGED, Event.Kind.DUPLICATE_SUGGESTED])
    Event.objects.filter(as_a_member, actor=user).exclude(reason="").update(reason="")


def _make_anonymous(user: User) -> None:
    user.kind, user.role, user.is_active = User.Kind.DELETED, User.Role.MEMBER, False
    user.username, user.display_name = f"deleted.{secrets.token_hex(8)}", DELETED_NAME
    user.email = user.about = user.suspension_reason = ""
    user.date_joined, user.last_login = timezone.now(), None
    user.set_unusable_password()
    user.save()
