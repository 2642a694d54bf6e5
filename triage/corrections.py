"""The asker, or a moderator, puts a question's diagnosis right."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from forum.actions.ledger import lock_question, record
from forum.models import Event, Question, User
from forum.pace import check_pace
from forum.permissions import can_steer, is_moderator, require, require_open
from pastes.environment import canonical_name, read_facts
from pastes.secrets import make_storable, redact
from triage.choices import find_cause
from triage.models import Correction, Report
from triage.requests import request_analysis

MOST_FACTS = 50
MOST_VALUES = 10
MOST_DROPPED = 20
FACT_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,49}")
VERSION = re.compile(r"\d[\w.+-]{0,39}", re.ASCII)  # 2.3.0+cu121
GPU_NAME = re.compile(r"\w[\w ()./+-]{0,59}", re.ASCII)  # RTX 2080 SUPER


def correct_fact(*, actor: User, question: Question, name: str, values: Sequence[str]) -> None:
    """Locks the thread. `values` replace all that the post gives for the name; none removes the fact."""
    if redact(" ".join([name, *values])).kinds:
        raise ValidationError("That looks like a secret key, so it was not saved. Revoke it if it is one.")
    name = canonical_name(name)
    if not FACT_NAME.fullmatch(name):
        raise ValidationError("Name a package, or one of Python, OS, CUDA, cuDNN, ROCm, driver and GPU.")
    if len(values) > MOST_VALUES:
        raise ValidationError(f"Give at most {MOST_VALUES} values.")
    cleaned = list(dict.fromkeys(_clean_value(name, value) for value in values))
    with _correcting(actor, question) as correction:
        correction.facts[name] = cleaned
        if len(correction.facts) > MOST_FACTS:
            raise ValidationError(f"A question can have at most {MOST_FACTS} corrections.")


def choose_error(*, actor: User, question: Question, position: int, generation: int) -> None:
    """Locks the thread. `position` counts the errors of the report that had this `generation`."""
    with _correcting(actor, question) as correction:
        report = Report.objects.get(post=question.opening)
        errors = report.data.get("errors", [])
        if report.generation != generation or not 0 <= position < len(errors):
            raise ValidationError("The post has been read again since. Choose from the new list.")
        correction.error = {key: errors[position][key] for key in ("type", "message")}


def undo_corrections(*, actor: User, question: Question) -> None:
    """Locks the thread. A moderator's ruling on the causes stays."""
    with _correcting(actor, question) as correction:
        correction.facts, correction.error = {}, {}


@transaction.atomic
def rule_on_causes(
    *,
    actor: User,
    question: Question,
    cause: str | None = None,
    dropped: Sequence[str] | None = None,
    hidden: bool | None = None,
    reason: str = "",
) -> Correction:
    """Locks the thread. Names the right cause or the wrong ones, or hides all. None changes nothing."""
    require(is_moderator(actor), "Only a moderator can change a thread's causes.")
    question = lock_question(question.pk)
    correction, _ = Correction.objects.get_or_create(question=question)
    before = _ruling_in(correction)
    if dropped is not None and len(dropped) > MOST_DROPPED:
        raise ValidationError(f"Drop at most {MOST_DROPPED} causes. To show none, hide the diagnosis.")
    for cause_id in {cause or "", *(dropped or [])} - {"", correction.cause, *correction.dropped}:
        if find_cause(cause_id) is None:
            raise ValidationError(f"There is no cause “{redact(cause_id).text[:80]}”, or it is retired.")
    if cause and cause in (dropped or []):
        raise ValidationError("A cause cannot be both the right one and dropped.")

    if dropped is not None:
        correction.dropped = sorted(set(dropped))
        correction.cause = "" if correction.cause in dropped else correction.cause
    if cause is not None:
        correction.cause = cause
        correction.dropped = [each for each in correction.dropped if each != cause]
    if hidden is not None:
        correction.is_hidden = hidden
    if (after := _ruling_in(correction)) != before:
        correction.save()
        record(Event.Kind.DIAGNOSIS_CHANGED, actor=actor, post=question.opening, reason=reason, **after)
        request_analysis(question.opening)
    return correction


@transaction.atomic
def drop_cause(
    *, actor: User, question: Question, cause: str, dropped: bool = True, reason: str = ""
) -> Correction:
    """Locks the thread. Others that are dropped stay so, and `dropped=False` lets this one show again."""
    others = [each for each in ruling_on(lock_question(question.pk)).dropped if each != cause]
    all_dropped = [*others, cause] if dropped else others
    return rule_on_causes(actor=actor, question=question, dropped=all_dropped, reason=reason)


def ruling_on(question: Question) -> Correction:
    """An unsaved, empty one where nobody has corrected it."""
    return Correction.objects.filter(question=question).first() or Correction()


def _ruling_in(correction: Correction) -> dict[str, Any]:
    return {"cause": correction.cause, "dropped": correction.dropped, "hidden": correction.is_hidden}


@contextmanager
def _correcting(actor: User, question: Question) -> Iterator[Correction]:
    with transaction.atomic():
        question = lock_question(question.pk)
        require_open(actor, question)
        require(can_steer(actor, question), "Only the asker or a moderator can correct the diagnosis.")
        correction, _ = Correction.objects.get_or_create(question=question)
        yield correction
        check_pace(actor, Event.Kind.CORRECTED)
        correction.save()
        record(Event.Kind.CORRECTED, actor=actor, post=question.opening)
        request_analysis(question.opening)


def _clean_value(name: str, value: str) -> str:
    if name == "os":
        systems = [fact.value for fact in read_facts(f"OS: {make_storable(value)}") if fact.name == "os"]
        if not systems:
            raise ValidationError("Name Windows, macOS, Linux or one of its distributions.")
        return systems[0]
    if name == "gpu":
        if not GPU_NAME.fullmatch(value):
            raise ValidationError("Give the GPU's model, such as RTX 4090.")
        return value
    version = value.removeprefix("v")
    if not VERSION.fullmatch(version):
        raise ValidationError("Give a version number, such as 2.3.1.")
    return version
