"""The first and last steps of an action: take the thread's lock, and record what happened."""

from collections.abc import Callable, Collection
from typing import Any

from django.db import transaction

from forum import signals
from forum.models import Event, Post, Question, User
from forum.permissions import require_standing
from pastes.secrets import redact


def lock_questions(question_ids: Collection[int]) -> dict[int, Question]:
    """Every write to a thread holds one row: that of the question which the others are merged into.

    Returns the questions asked for, as they are under those locks. Whoever needs several threads takes them
    in one call, which orders them, and so cannot deadlock.
    """
    questions = Question.objects.filter(pk__in=question_ids)
    while True:
        roots = sorted({root or pk for pk, root in questions.values_list("pk", "merged_root")})
        savepoint = transaction.savepoint()
        if all(_lock_root(root) for root in roots):
            locked = questions.select_related("merged_root").in_bulk()
            if all(question.thread_id in roots for question in locked.values()):
                transaction.savepoint_commit(savepoint)
                return locked
        # A merge or an undoing got there first. Holding on to the wrong rows could block the next one.
        transaction.savepoint_rollback(savepoint)


def lock_question(question_id: int) -> Question:
    """Returns the question as it is under its thread's lock. Its `thread` is the row that is held."""
    question = lock_questions([question_id]).get(question_id)
    if question is None:
        raise Question.DoesNotExist
    return question


def lock_post(post: Post) -> Post:
    """Returns the post as it is under its thread's lock."""
    return lock_question(post.question_id).posts.get(pk=post.pk)


def lock_member(member: User) -> User:
    """Returns the member as they are under the lock, which is taken after any thread's."""
    return User.objects.select_for_update(no_key=True).get(pk=member.pk)


def lock_writer(writer: User) -> None:
    """For a post, a vote or a restoring, which must not slip past a suspension that has just come."""
    writer = lock_member(writer)
    if writer.owner:
        writer.owner = lock_member(writer.owner)
    require_standing(writer)


def lock_member_and_threads(member: User, find_threads: Callable[[], set[int]]) -> User:
    """Locks the questions that a member has written in, and then the member, who can then add to no other."""
    while True:
        savepoint = transaction.savepoint()
        threads = find_threads()
        lock_questions(threads)
        member = lock_member(member)
        if find_threads() <= threads:
            transaction.savepoint_commit(savepoint)
            return member
        transaction.savepoint_rollback(savepoint)  # they wrote in one more, whose lock has to come first


def record(
    kind: Event.Kind, *, actor: User | None, post: Post | None = None, reason: str = "", **details: Any
) -> Event:
    event = Event.objects.create(
        kind=kind,
        actor=actor,
        question_id=post.question_id if post else None,
        post=post,
        reason=redact(reason).text,
        details=details,
    )
    signals.event_recorded.send(Event, event=event)
    return event


def _lock_root(question_id: int) -> bool:
    """False if it has been merged in the meantime."""
    return Question.objects.select_for_update(no_key=True).filter(pk=question_id, merged_root=None).exists()
