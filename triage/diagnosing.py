"""The engine's diagnosis, with what this forum's people have added to it."""

import pastes
from forum.models import Post
from forum.threads import followups
from triage import engine
from triage.engine import Diagnosis
from triage.models import Correction


def diagnose_draft(*, title: str, body: str) -> Diagnosis:
    return engine.diagnose(body, title=title)


def diagnose_question(post: Post) -> Diagnosis:
    # What "This fixed it" posts is the catalogue's text, and the versions in it are not the asker's.
    added = followups(post.question).filter(verdict=None).values_list("body", flat=True)
    reading = pastes.read(post.body, title=post.question.title, followups=list(added))
    if correction := Correction.objects.filter(question=post.question).first():
        reading = pastes.revise(reading, error=_find(correction.error, reading), facts=correction.facts)
    return engine.explain(reading)


def _find(chosen: dict[str, str], reading: pastes.Reading) -> int | None:
    """Where the chosen error is now. An edit may have changed its numbers, or removed it."""
    if not chosen:
        return None
    same_type = {at: error for at, error in enumerate(reading.errors) if error.type == chosen["type"]}
    for wording in (str, pastes.template):
        for at, error in same_type.items():
            if wording(error.message) == wording(chosen["message"]):
                return at
    return None
