"""The engine's diagnosis, with what this forum's people have added to it."""

from dataclasses import replace

import pastes
from forum.models import Post
from triage import engine
from triage.causes import Cause, Confidence
from triage.causes.matcher import MOST_CAUSES
from triage.choices import find_cause
from triage.engine import Diagnosis, Ruling
from triage.models import Correction
from triage.readings import correction_of, read_question
from triage.teaching.matching import Taught, taught_causes_for


def diagnose_draft(*, title: str, body: str) -> Diagnosis:
    reading = pastes.read(body, title=title)
    return Diagnosis(reading, _best(_causes_of(reading)))


def diagnose_question(post: Post) -> Diagnosis:
    correction = correction_of(post)
    reading = read_question(post, correction)
    if correction and correction.is_hidden:
        return Diagnosis(reading, causes=(), ruling=Ruling.HIDDEN)
    if correction and (correction.cause or correction.dropped):
        return _corrected(reading, correction)
    return Diagnosis(reading, _best(_causes_of(reading)))


def _causes_of(reading: pastes.Reading) -> list[Cause]:
    """A team's own causes come before the catalogue's."""
    known = engine.explain(reading).causes
    is_explained = any(cause.confidence is Confidence.HIGH for cause in known)
    return [*taught_causes_for(reading, is_explained=is_explained), *known]


def _corrected(reading: pastes.Reading, correction: Correction) -> Diagnosis:
    causes = {cause.id: cause for cause in _causes_of(reading) if cause.id not in correction.dropped}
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
