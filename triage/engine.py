"""The whole diagnosis of a post: what it says, and why that probably happened. Stores nothing."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import pastes
from pastes.model import PLATFORM, Error, Fact, Reading
from triage.causes import MATCHER_VERSION, Cause, find_causes, load_catalogue, releases
from triage.causes.skimming import skim_catalogue


class Ruling(StrEnum):
    """What a moderator did to a thread's causes."""

    CHOSEN = "chosen"  # the first
    DROPPED = "dropped"
    HIDDEN = "hidden"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    reading: Reading
    causes: tuple[Cause, ...]
    ruling: Ruling | None = None

    def as_report(self) -> dict[str, Any]:
        """The report that the API and `unstuck triage --json` give, in JSON's own types."""
        reading = self.reading
        return {
            "error": _report_error(reading.error) if reading.error else None,
            "errors": [_report_error(error) for error in reading.errors],
            "fingerprint": reading.fingerprint,
            "frameworks": list(reading.frameworks),
            "environment": _report_environment(reading.facts),
            "facts": [asdict(fact) for fact in reading.facts],
            "causes": [_report_cause(cause) for cause in self.causes],
            "missing": list(reading.missing),
            **({"ruling": self.ruling.value} if self.ruling else {}),
        }


def diagnose(body: str, *, title: str = "", followups: Sequence[str] = ()) -> Diagnosis:
    return explain(pastes.read(body, title=title, followups=followups))


def diagnose_once(body: str, *, title: str = "") -> Diagnosis:
    """The same diagnosis, for a process too short-lived to repay loading the whole catalogue."""
    reading = pastes.read(body, title=title)
    return Diagnosis(reading, find_causes(reading, skim_catalogue(reading)))


def explain(reading: Reading) -> Diagnosis:
    """Diagnose a post that has been read already, and perhaps corrected since."""
    return Diagnosis(reading, find_causes(reading))


def version() -> str:
    """Changes whenever a post could get a different report, so that stored ones can be rebuilt."""
    return f"{pastes.VERSION}.{MATCHER_VERSION}.{releases.digest()}.{load_catalogue().digest}"


def _report_error(error: Error) -> dict[str, Any]:
    return {
        "type": error.type,
        "message": error.message,
        "frames": [asdict(frame) for frame in error.frames],
        "native_frames": [asdict(frame) for frame in error.native_frames],
        "caused_by": error.caused_by,
        "link": error.link.value if error.link else None,
        "wrappers": list(error.wrappers),
        "repeats": error.repeats,
    }


def _report_environment(facts: Sequence[Fact]) -> dict[str, Any]:
    platform: dict[str, list[str]] = {name: [] for name in PLATFORM}
    packages: dict[str, list[str]] = {}
    for fact in facts:
        group = platform if fact.name in platform else packages
        group.setdefault(fact.name, []).append(fact.value)
    return {**platform, "packages": packages}


def _report_cause(cause: Cause) -> dict[str, Any]:
    return asdict(cause) | {"confidence": cause.confidence.value, "evidence": list(cause.evidence)}
