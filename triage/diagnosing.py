"""The engine's diagnosis, with what this forum's people have added to it."""

from dataclasses import replace
from functools import partial

import pastes
from forum.models import Post
from pastes.titling import suggest_title
from triage import engine
from triage.causes import Cause, Confidence
from triage.causes.matcher import MOST_CAUSES
from triage.choices import find_cause
from triage.engine import Diagnosis, Ruling
from triage.isolation import TIME_LIMIT_SECONDS, EngineFailure, EngineLost, isolated
from triage.models import Correction
from triage.readings import added_to, correction_of, read_question
from triage.teaching.matching import Taught, taught_causes_for


def diagnose_draft(*, title: str, body: str) -> Diagnosis:
    known = isolated(partial(engine.diagnose, title=title), body)
    return Diagnosis(known.reading, _best(_causes_of(known)))


def diagnose_question(post: Post, *, seconds: float = TIME_LIMIT_SECONDS) -> Diagnosis:
    diagnose = partial(engine.diagnose, title=post.question.title, followups=added_to(post))
    known = isolated(diagnose, post.body, seconds=seconds)
    correction = correction_of(post)
    if correction:
        # This process can read the text itself, now that the engine's has come to no harm by it.
        known = isolated(engine.explain, read_question(post, correction), seconds=seconds)
        if correction.is_hidden:
            return Diagnosis(known.reading, causes=(), ruling=Ruling.HIDDEN)
        if correction.cause or correction.dropped:
            return _corrected(known, correction)
    return Diagnosis(known.reading, _best(_causes_of(known)))


def title_for(body: str) -> str:
    """For a question that was given none, which can be asked even if the engine fails on it."""
    try:
        error = isolated(pastes.read, body).error
    except (EngineFailure, EngineLost):
        error = None
    return suggest_title(body, error)


def _causes_of(known: Diagnosis) -> list[Cause]:
    """A team's own causes come before the catalogue's."""
    is_explained = any(cause.confidence is Confidence.HIGH for cause in known.causes)
    return [*taught_causes_for(known.reading, is_explained=is_explained), *known.causes]


def _corrected(known: Diagnosis, correction: Correction) -> Diagnosis:
    reading = known.reading
    causes = {cause.id: cause for cause in _causes_of(known) if cause.id not in correction.dropped}
    chosen = causes.pop(correction.cause, None) or find_cause(correction.cause)
    if chosen is None:
        return Diagnosis(reading, _best([*causes.values()]), Ruling.DROPPED if correction.dropped else None)
    # No taught cause may follow one of the catalogue's: their reports are found by the first cause.
    others = [cause for cause in causes.values() if not isinstance(cause, Taught)]
    return Diagnosis(reading, _best([replace(chosen, confidence=Confidence.HIGH), *others]), Ruling.CHOSEN)


def _best(causes: list[Cause]) -> tuple[Cause, ...]:
    """A catch-all is shown only where there is nothing better."""
    specific = [cause for cause in causes if cause.confidence is not Confidence.LOW]
    return tuple(specific[:MOST_CAUSES] or causes)
