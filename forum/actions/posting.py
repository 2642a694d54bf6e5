"""Asking, answering and commenting.

With `once`, sending the same text to the same place again soon returns the first post and writes nothing.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from forum import signals
from forum.actions.ledger import lock_member, lock_post, lock_question, lock_writer, record
from forum.actions.tagging import choose_tags
from forum.actions.writing import Writing, prepare
from forum.models import Event, Post, Question, Revision, User
from forum.pace import check_pace
from forum.permissions import can_answer, can_comment, require, require_open, require_standing
from forum.tags import clean_tags

REPEAT_WINDOW = timedelta(minutes=10)


def ask_question(
    *, author: User, title: str, body: str, tags: Sequence[str] = (), once: bool = False
) -> Question:
    """There is no thread to lock yet, so this locks the author."""
    require_standing(author)
    tags = clean_tags(tags)
    writing = prepare(title=title, body=body)
    with transaction.atomic():
        lock_member(author)
        same = Q(kind=Post.Kind.QUESTION, question__title=writing.title)
        if once and (earlier := _just_posted(author, writing, same)):
            return earlier.question
        question = Question.objects.create(title=writing.title, author=author)
        tags, _ = choose_tags(question, add=tags)
        post = Post(kind=Post.Kind.QUESTION, question=question, author=author)
        _publish(post, writing, Event.Kind.ASKED, tags=tags)
    return question


def post_answer(*, author: User, question: Question, body: str, once: bool = False) -> Post:
    """Locks the thread. An answer to a merged question stays that question's, and shows where it does."""
    writing = prepare(body=body)
    with transaction.atomic():
        question = lock_question(question.pk)
        require_open(author, question)
        require(can_answer(author, question), "This thread is closed to new answers.")
        post = Post(kind=Post.Kind.ANSWER, question=question, author=author)
        earlier = _just_posted(author, writing, Q(kind=post.kind, question=question)) if once else None
        return earlier or _publish(post, writing, Event.Kind.ANSWERED)


def post_comment(*, author: User, parent: Post, body: str, once: bool = False) -> Post:
    """Locks the thread."""
    writing = prepare(body=body)
    with transaction.atomic():
        parent = lock_post(parent)
        require_open(author, parent.question)
        require(can_comment(author, parent), "This post takes no comments.")
        post = Post(kind=Post.Kind.COMMENT, question=parent.question, parent=parent, author=author)
        earlier = _just_posted(author, writing, Q(parent=parent)) if once else None
        return earlier or _publish(post, writing, Event.Kind.COMMENTED)


def _just_posted(author: User, writing: Writing, place: Q) -> Post | None:
    recent = author.posts.filter(created_at__gte=timezone.now() - REPEAT_WINDOW, deleted_at=None)
    return recent.filter(place, body=writing.body).first()


def _publish(post: Post, writing: Writing, event: Event.Kind, *, tags: Sequence[str] = ()) -> Post:
    assert post.author, "only imports have posts without one"
    lock_writer(post.author)
    check_pace(post.author, event)
    writing.put_on(post)
    post.save()
    Revision.objects.create(
        post=post, number=1, editor=post.author, title=writing.title, body=writing.body, tags_added=list(tags)
    )
    record(event, actor=post.author, post=post)
    signals.post_changed.send(Post, post=post)
    return post
