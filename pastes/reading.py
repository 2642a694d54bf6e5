"""The steps in order: repair, find errors, segment, choose, read the environment, fingerprint."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from pastes.environment import read_facts
from pastes.errors import collect, find
from pastes.fingerprints import fingerprint
from pastes.frameworks import find_frameworks
from pastes.missing import find_missing
from pastes.model import Error, Fact, Kind, Reading, Segment
from pastes.repairing import repair
from pastes.repairing.characters import clean
from pastes.segments import divide

# Raise this whenever a post could be read differently, so that stored results are rebuilt.
VERSION = 4


def read(body: str, *, title: str = "", followups: Sequence[str] = ()) -> Reading:
    """Read a post. `followups` are the asker's later comments and answers."""
    repaired = repair(body)
    findings = find(repaired.lines)
    segments = divide(body, repaired, findings)
    code = _code_of(body, segments)
    errors, error = collect(repaired, findings, title)

    texts = [clean(title).text, repaired.text]
    for followup in followups:
        later = repair(followup)
        later_findings = find(later.lines)
        texts.append(later.text)
        code += _code_of(followup, divide(followup, later, later_findings))
        if error is None:
            errors, error = _without_spans(*collect(later, later_findings))

    text = "\n\n".join(filter(None, texts))
    facts = read_facts(text)
    frameworks = find_frameworks(text, errors=errors, facts=facts)
    return _concluded(
        Reading(text, "\n".join(code), errors, error, None, frameworks, facts, (), segments=tuple(segments))
    )


def revise(
    reading: Reading, *, error: int | None = None, facts: Mapping[str, Sequence[str]] = MappingProxyType({})
) -> Reading:
    """Apply the asker's corrections: another of the post's errors, or other values for some facts.

    An index that the post no longer has is passed over, since corrections outlive edits.
    """
    chosen = (
        reading.errors[error] if error is not None and 0 <= error < len(reading.errors) else reading.error
    )
    known = {(fact.name, fact.value): fact for fact in reading.facts}
    kept = [fact for fact in reading.facts if fact.name not in facts]
    for name, values in facts.items():
        kept += [known.get((name, value), Fact(name, value)) for value in dict.fromkeys(values)]
    return _concluded(replace(reading, error=chosen, facts=tuple(kept)))


def segment(text: str) -> list[Segment]:
    """Divide a post into prose and blocks that cover it in whole lines."""
    repaired = repair(text)
    return divide(text, repaired, find(repaired.lines))


def errors_in(text: str) -> tuple[tuple[Error, ...], Error | None]:
    """Every error in a piece of text, and the one that matters."""
    repaired = repair(text)
    return collect(repaired, find(repaired.lines))


def _concluded(reading: Reading) -> Reading:
    """Fill in what follows from the error and the facts."""
    missing = find_missing(
        error=reading.error, frameworks=reading.frameworks, facts=reading.facts, has_code=bool(reading.code)
    )
    return replace(
        reading, fingerprint=fingerprint(reading.error) if reading.error else None, missing=missing
    )


def _code_of(text: str, segments: list[Segment]) -> list[str]:
    spans = [each.content for each in segments if each.kind is Kind.CODE]
    return [clean(text[span.start : span.end]).text.replace("\r", "").strip("\n") for span in spans]


def _without_spans(errors: tuple[Error, ...], error: Error | None) -> tuple[tuple[Error, ...], Error | None]:
    """Spans point into the body, so an error from a follow-up has none."""
    bare = tuple(replace(each, spans=(), headline=None) for each in errors)
    return bare, bare[errors.index(error)] if error else None
