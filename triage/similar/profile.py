"""What is compared of two posts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pastes
from triage.causes import Confidence
from triage.engine import Diagnosis
from triage.models import IndexEntry
from triage.similar.gist import gist_of, plain_title
from triage.similar.versions import versions_of
from triage.similar.wordings import wordings_in

MOST_ERRORS = 10
TELLING_MESSAGE = 25  # characters of its template, from which a message names a failure without its class


@dataclass(frozen=True)
class Profile:
    title: str = ""
    body: str = ""
    gist: str = ""
    fingerprint: str = ""
    error_type: str = ""
    error_keys: list[str] = field(default_factory=list)
    cause: str = ""
    frameworks: list[str] = field(default_factory=list)
    versions: dict[str, list[str]] = field(default_factory=dict)

    @property
    def main_error(self) -> str | None:
        return self.error_keys[0] if self.fingerprint and self.error_keys else None

    @cached_property
    def wording_marks(self) -> list[str]:
        return wording_marks_of(self.body)

    @property
    def exact_marks(self) -> list[str]:
        """Terms that no text can spell, by which the same failure is found in any words."""
        cause = [f"cause:{self.cause}"] if self.cause else []
        return [*map(error_mark, self.error_keys), *self.wording_marks, *cause]

    @property
    def setup_marks(self) -> list[str]:
        versions = (
            f"{name}:{version}"
            for name, values in self.versions.items()
            for value in values
            for version in (value, ".".join(value.split(".")[:2]))
        )
        return [*(f"framework:{name}" for name in self.frameworks), *dict.fromkeys(versions)]


def profile_of(diagnosis: Diagnosis, *, title: str, body: str) -> Profile:
    reading = diagnosis.reading
    # A less certain cause is often a broad one, which unrelated threads share.
    causes = [cause.id for cause in diagnosis.causes if cause.confidence == Confidence.HIGH]
    return Profile(
        title=plain_title(title),
        body=body,
        gist=gist_of(reading, title=title, body=body),
        fingerprint=reading.fingerprint or "",
        error_type=(reading.error and reading.error.type) or "",
        error_keys=keys_of(reading.errors, main=reading.error),
        cause=causes[0] if causes else "",
        frameworks=list(reading.frameworks),
        versions=versions_of(reading.facts),
    )


def stored_profile(entry: IndexEntry) -> Profile:
    return Profile(
        title=plain_title(entry.question.title),
        body=entry.question.opening.body,
        gist=entry.gist,
        fingerprint=entry.fingerprint,
        error_type=entry.error_type,
        error_keys=entry.error_keys,
        cause=entry.cause,
        frameworks=entry.frameworks,
        versions=entry.versions,
    )


def keys_of(errors: Sequence[pastes.Error], *, main: pastes.Error | None) -> list[str]:
    """Like fingerprints, but the same for a message that is quoted without its class. The main one first."""
    ordered = [*([main] if main else []), *reversed(errors)]
    return list(dict.fromkeys(map(_key_of, ordered[: MOST_ERRORS + 1])))


def error_mark(key: str) -> str:
    return f"error:{key}"


def wording_marks_of(text: str) -> list[str]:
    return [f"wording:{key}" for key in wordings_in(text)]


def _key_of(error: pastes.Error) -> str:
    is_telling = len(pastes.template(error.message)) >= TELLING_MESSAGE
    return pastes.fingerprint(replace(error, type=None) if is_telling else error)
