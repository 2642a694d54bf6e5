"""Turns a thread's record into the unsaved rows that the forum lacks. Reads no text that it has already."""

from dataclasses import dataclass, field

from forum.importers.matching import Known, key_of, reply_key
from forum.importers.records import Key, Message, Thread
from forum.models import Post, Question
from forum.models.questions import UNDATED


@dataclass
class Plan:
    thread: Thread
    question: Question
    is_new: bool
    posts: list[tuple[Post, Message]] = field(default_factory=list)  # each after the one that it comments on
    # Each of these is set only where it is news.
    accepted: Post | None = None
    completes: bool = False
    duplicate_of: str = ""

    @property
    def changes_thread(self) -> bool:
        return bool(self.posts or self.accepted or self.completes or self.duplicate_of)

    def add(self, message: Message, key: Key, kind: Post.Kind, parent: Post | None = None) -> Post:
        post = Post(
            kind=kind,
            question=self.question,
            parent=parent,
            source=key.source,
            source_id=key.id,
            score=message.score,
            created_at=message.created,
        )
        self.posts.append((post, message))
        return post


def plan(thread: Thread, known: Known) -> Plan | None:
    """None for answers whose question is not here."""
    if question := known.question(thread):
        result = Plan(thread, question, is_new=False)
        if question.deleted_at or question.locked_at:
            return result
        opening = known.openings[question.pk]
        result.completes = thread.completed and not question.closed_as_completed
        result.duplicate_of = "" if question.duplicate_of_source_id else thread.duplicate_of
    elif thread.opening:
        question = Question(
            source=thread.key.source,
            source_id=thread.key.id,
            created_at=thread.opening.created or UNDATED,
            closed_as_completed=thread.completed,
            duplicate_of_source_id=thread.duplicate_of,
            closed_at=thread.closed,
            locked_at=thread.locked,
        )
        result = Plan(thread, question, is_new=True)
        key = Key(thread.key.source, f"{thread.key.id}/question")
        opening = result.add(thread.opening, key, Post.Kind.QUESTION)
    else:
        return None

    accepted = _plan_replies(result, opening, known)
    if question.pk in known.decided_here:
        result.completes = False
    elif accepted and (accepted.pk is None or accepted.pk != question.own_choice_id):
        result.accepted = accepted
    return result


def _plan_replies(plan: Plan, opening: Post, known: Known) -> Post | None:
    """Returns the answer that the source accepted."""
    posts: dict[Key, Post] = {}

    def reply(message: Message, kind: Post.Kind, parent: Post | None = None) -> Post:
        key = reply_key(message, key_of(plan.question, known.own))
        if key not in posts:
            posts[key] = known.replies.get((plan.question.pk, key)) or plan.add(message, key, kind, parent)
        return posts[key]

    for comment in plan.thread.opening.comments if plan.thread.opening else []:
        reply(comment, Post.Kind.COMMENT, opening)
    accepted = None
    for message in plan.thread.answers:
        answer = reply(message, Post.Kind.ANSWER)
        if message.accepted and not answer.deleted_at:
            accepted = accepted or answer
        for comment in message.comments:
            reply(comment, Post.Kind.COMMENT, answer)
    return accepted
