"""The first and last steps of an action: take the thread's lock, and record what happened."""

from typing import Any

from forum import signals
from forum.models import Event, Post, Question, User
from pastes.secrets import redact


def lock_question(question_id: int) -> Question:
    """Every write to a thread holds its question's row. Returns the question as it is under that lock."""
    return Question.objects.select_for_update(no_key=True).get(pk=question_id)


def lock_post(post: Post) -> Post:
    """Returns the post as it is under its thread's lock."""
    return lock_question(post.question_id).posts.get(pk=post.pk)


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
