"""Teaching a cause, changing it and retiring it."""

from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

import pastes
from forum.actions.ledger import lock_post, record
from forum.models import Event, Post, Question, User
from forum.permissions import is_moderator, require
from pastes.secrets import redact
from triage.causes import FAMILIES
from triage.models import TaughtCause
from triage.teaching import phrases
from triage.teaching.examples import anchor, read_example
from triage.teaching.upkeep import spread

LONGEST_TITLE = 150
LONGEST_TEXT = 20_000
LONGEST_PHRASE = 200
MODERATORS_ONLY = "Only a moderator can teach a cause or change one."


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """What a moderator writes of a taught cause."""

    title: str
    family: str
    explanation: str
    fix: str
    needs_error: bool
    phrase: str

    @classmethod
    def of(cls, cause: TaughtCause) -> "Lesson":
        return cls(**{name: getattr(cause, name) for name in cls.__annotations__})

    def put_on(self, cause: TaughtCause) -> None:
        for name, value in vars(self).items():
            setattr(cause, name, value)


@transaction.atomic
def teach_cause(*, actor: User, answer: Post, lesson: Lesson, reason: str = "") -> TaughtCause:
    """Locks the answer's thread. Teaching the very same again returns the first cause."""
    require(is_moderator(actor), MODERATORS_ONLY)
    cause = unsaved_cause(lock_post(answer))
    apply_lesson(cause, lesson)
    same = TaughtCause.objects.filter(answer=answer, is_retired=False, **vars(Lesson.of(cause)))
    if earlier := same.first():
        return earlier
    cause.teacher = actor
    cause.save()
    spread(cause)
    _record(Event.Kind.CAUSE_TAUGHT, actor, cause, reason)
    return cause


@transaction.atomic
def edit_cause(*, actor: User, cause: TaughtCause, lesson: Lesson, reason: str = "") -> TaughtCause:
    cause = _lock(actor, cause)
    before = Lesson.of(cause)
    apply_lesson(cause, lesson)
    if Lesson.of(cause) != before:
        cause.save()
        spread(cause)
        _record(Event.Kind.CAUSE_EDITED, actor, cause, reason)
    return cause


@transaction.atomic
def amend_cause(*, actor: User, cause: TaughtCause, reason: str = "", **changes: Any) -> TaughtCause:
    """Takes some fields of a `Lesson`. The others stay as they are by then, whoever has changed them."""
    lesson = replace(Lesson.of(_lock(actor, cause)), **changes)
    return edit_cause(actor=actor, cause=cause, lesson=lesson, reason=reason)


@transaction.atomic
def retire_cause(*, actor: User, cause: TaughtCause, retired: bool = True, reason: str = "") -> TaughtCause:
    """A retired cause keeps its text and verdicts, and `retired=False` brings it back."""
    cause = _lock(actor, cause)
    if cause.is_retired != retired:
        cause.is_retired = retired
        cause.save(update_fields=["is_retired"])
        spread(cause)
        _record(Event.Kind.CAUSE_RETIRED, actor, cause, reason, retired=retired)
    return cause


def unsaved_cause(answer: Post) -> TaughtCause:
    """Its example is the question that accepted the answer: in a merged thread, its own if that one did."""
    accepting = Question.objects.filter(accepted_answer=answer).order_by("pk")
    question = accepting.filter(pk=answer.question_id).first() or accepting.first()
    if question is None:
        raise ValidationError("Only an accepted answer can be taught. Accept it first.")
    if answer.deleted_at or question.deleted_at or question.thread.deleted_at:
        raise ValidationError(
            "This thread is hidden, so its text cannot be shown on others. Restore it first."
        )
    return blank_cause(answer, question)


def blank_cause(answer: Post, question: Question) -> TaughtCause:
    """Unsaved, with the question as its example, and with no check that the answer may be taught."""
    cause = TaughtCause(answer=answer, example=question.opening)
    anchor(cause, read_example(cause.example))
    return cause


def apply_lesson(cause: TaughtCause, lesson: Lesson) -> None:
    """Checks it, takes secrets out, and puts it on the cause. Does not save."""
    lesson = replace(
        lesson,
        title=" ".join(redact(lesson.title).text.split()),
        explanation=redact(lesson.explanation).text,
        fix=redact(lesson.fix).text,
        phrase=phrases.tidy(lesson.phrase),
    )
    faults = {}
    if not lesson.title:
        faults["title"] = "Give the cause a title."
    if lesson.family not in FAMILIES:
        faults["family"] = f"Choose one of {', '.join(FAMILIES)}."
    if not lesson.fix.strip():
        faults["fix"] = "Say what to do."
    if lesson.needs_error and not cause.error:
        faults["needs_error"] = "No error was read from the question. Give a phrase instead."
    if not (lesson.needs_error or lesson.phrase):
        faults["phrase"] = "Give a phrase by which to know these posts."
    elif lesson.phrase not in ("", cause.phrase) and (fault := _fault_in(lesson.phrase, cause)):
        faults["phrase"] = fault
    if faults:
        raise ValidationError(faults)
    lesson.put_on(cause)


def _fault_in(phrase: str, cause: TaughtCause) -> str | None:
    if redact(phrase).kinds:
        return "That looks like a secret key. Put * in its place."
    if not phrases.is_telling(phrase):
        return f"That would match too much. Give at least {phrases.FEWEST_LETTERS} letters or digits."
    if phrase.count("*") > phrases.MOST_WILDCARDS:
        return f"Use * at most {phrases.MOST_WILDCARDS} times."
    as_taught = cause.example.revisions.get(number=cause.example_revision)
    texts = (read_example(cause.example).text, pastes.repair(as_taught.body).text)
    if not any(phrases.line_with(phrase, text) for text in texts):
        return "The question itself does not contain that. Copy the phrase from it."
    return None


def _lock(actor: User, cause: TaughtCause) -> TaughtCause:
    """Locks the thread that it came from, as a purge of that thread does."""
    require(is_moderator(actor), MODERATORS_ONLY)
    lock_post(cause.answer)
    return TaughtCause.objects.select_for_update(no_key=True).get(pk=cause.pk)


def _record(kind: Event.Kind, actor: User, cause: TaughtCause, reason: str, **details: bool) -> None:
    record(kind, actor=actor, post=cause.answer, reason=reason, cause=cause.cause_id, **details)
