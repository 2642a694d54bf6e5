"""What is compared of two posts."""

import re
from dataclasses import dataclass, field

import pastes
from triage.causes import Confidence
from triage.engine import Diagnosis
from triage.models import IndexEntry
from triage.similar.versions import versions_of

TITLE_LENGTH = 300
MESSAGE_LENGTH = 400
PROSE_LENGTH = 500
BODY_SEARCHED_FOR_PROSE = 20_000
# What an issue form gives every post:   ## Steps   **System information**   - Python version: 3.8
FORM_LINE = re.compile(
    r"^ {0,8}(?:#{1,6} .*|\*\*[^*\n]{1,80}\*\*:? *|[-*•] [^:\n]{1,160}:.*)\r?$", re.MULTILINE
)


@dataclass(frozen=True)
class Profile:
    gist: str = ""  # the title, the error and the opening prose
    fingerprint: str = ""
    cause: str = ""
    frameworks: list[str] = field(default_factory=list)
    error_type: str = ""
    versions: dict[str, list[str]] = field(default_factory=dict)


def profile_of(diagnosis: Diagnosis, *, title: str, body: str) -> Profile:
    reading = diagnosis.reading
    error = f"{reading.error.type or ''} {reading.error.message[:MESSAGE_LENGTH]}" if reading.error else ""
    title = title[:TITLE_LENGTH]
    # A less certain cause is often a broad one, which unrelated threads share.
    causes = [cause.id for cause in diagnosis.causes if cause.confidence == Confidence.HIGH]
    return Profile(
        gist="\n".join([title, title, error, _opening_prose(body)]),  # a title's words count twice
        fingerprint=reading.fingerprint or "",
        cause=causes[0] if causes else "",
        frameworks=list(reading.frameworks),
        error_type=(reading.error and reading.error.type) or "",
        versions=versions_of(reading.facts),
    )


def stored_profile(entry: IndexEntry) -> Profile:
    return Profile(entry.gist, entry.fingerprint, entry.cause, entry.frameworks)


def _opening_prose(body: str) -> str:
    body = body[:BODY_SEARCHED_FOR_PROSE]
    spans = [segment.span for segment in pastes.segment(body) if segment.kind == pastes.Kind.PROSE]
    prose = "\n".join(body[span.start : span.end] for span in spans)
    prose = FORM_LINE.sub("", prose)
    return " ".join((prose.strip() or body).split())[:PROSE_LENGTH]
