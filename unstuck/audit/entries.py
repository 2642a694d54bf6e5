"""Turns events into sentences with links, in the same few queries however many there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any

from django.db.models import Prefetch, prefetch_related_objects
from django.urls import reverse
from django.utils.text import Truncator

from forum.models import Event, Post, Question, User
from triage.choices import titles_of
from unstuck.audit.sentences import sentence_for
from unstuck.audit.undoing import undoable

TITLE_LENGTH = 70
QUESTION_KEYS = ("into", "other")
UNSIGNED: dict[str, str] = {
    Event.Kind.TRIAGED: "Triage",
    Event.Kind.SWEPT: "The forum",
    Event.Kind.WEBHOOK_CHANGED: "The receiver",
}


@dataclass(frozen=True)
class Part:
    text: str
    url: str = ""


@dataclass(frozen=True)
class Entry:
    event: Event
    parts: list[Part]
    can_undo: bool

    @property
    def sentence(self) -> str:
        return "".join(part.text for part in self.parts)


def describe(reader: User, events: Sequence[Event]) -> list[Entry]:
    posts = Post.objects.select_related("author", "question__merged_root").defer("body", "body_html")
    prefetch_related_objects(events, "actor", Prefetch("post", posts))
    members = User.objects.in_bulk(_ids(events, "user"))
    questions = Question.objects.in_bulk(_ids(events, *QUESTION_KEYS))
    causes = titles_of(_ids(events, "cause"))
    can_undo = undoable(reader, events, members)
    return [
        Entry(event, list(_parts(event, members, questions, causes)), event in can_undo) for event in events
    ]


def _ids(events: Sequence[Event], *keys: str) -> set[Any]:
    return {event.details[key] for event in events for key in keys if key in event.details}


def _parts(
    event: Event, members: dict[int, User], questions: dict[int, Question], causes: dict[str, str]
) -> Iterator[Part]:
    nobody = UNSIGNED.get(event.kind, "The operator")
    yield _member(event.actor) if event.actor else Part(nobody)
    for words, blank, _, _ in Formatter().parse(f" {sentence_for(event)}."):
        yield Part(words)
        if event.post and blank == "post":
            yield from _post(event.post, event.actor)
        elif event.post and blank == "thread":
            yield _thread(event.post.question, url=event.post.get_absolute_url())
        elif blank == "user":
            yield _member(members.get(event.details[blank]))
        elif blank in QUESTION_KEYS:
            yield _thread(questions.get(event.details[blank]))
        elif blank == "cause":
            yield _cause(event.details[blank], causes)
        elif blank:
            yield _detail(blank, event.details[blank])


def _member(member: User | None) -> Part:
    """By username, since anyone can take a moderator's display name."""
    return Part(member.username, reverse("member", args=[member.username])) if member else Part("someone")


def _thread(question: Question | None, *, url: str = "") -> Part:
    if question is None:
        return Part("a thread that is gone")
    return Part(_quoted(question.title), url or question.get_absolute_url())


def _cause(cause_id: str, titles: dict[str, str]) -> Part:
    if cause_id not in titles:
        return Part(cause_id)
    return Part(_quoted(titles[cause_id]), reverse("cause", args=[cause_id]))


def _quoted(title: str) -> str:
    return f"“{Truncator(title).chars(TITLE_LENGTH)}”"


def _post(post: Post, actor: User | None) -> Iterator[Part]:
    if post.author is None:
        yield Part("an unknown author’s")
    elif post.author == actor:
        yield Part("their own")
    else:
        yield from (_member(post.author), Part("’s"))
    yield Part(" question " if post.is_question else f" {post.kind} in ")
    yield _thread(post.question, url=post.get_absolute_url())


def _detail(name: str, value: object) -> Part:
    if name in ("tag", "to"):
        return Part(str(value), reverse("tag", args=[value]))
    return Part(", ".join(value) if isinstance(value, list) else str(value))
