"""Reading a question with what its asker added, and finding an error in it again."""

from typing import Any

import pastes
from forum.models import Post
from forum.threads import followups
from triage.models import Correction


def read_question(post: Post, correction: Correction | None) -> pastes.Reading:
    reading = pastes.read(post.body, title=post.question.title, followups=added_to(post))
    if correction is None:
        return reading
    return pastes.revise(reading, error=find_error(correction.error, reading), facts=correction.facts)


def correction_of(post: Post) -> Correction | None:
    return Correction.objects.filter(question=post.question_id).first()


def added_to(post: Post) -> list[str]:
    # What "This fixed it" posts is a cause's text, and the versions in it are not the asker's.
    return list(followups(post.question).filter(verdict=None).values_list("body", flat=True))


def find_error(chosen: dict[str, Any], reading: pastes.Reading) -> int | None:
    """Where the chosen error is now. An edit may have changed its numbers, or removed it."""
    if not chosen:
        return None
    same_type = {at: error for at, error in enumerate(reading.errors) if error.type == chosen["type"]}
    for wording in (str, pastes.template):
        for at, error in same_type.items():
            if wording(error.message) == wording(chosen["message"]):
                return at
    return None
