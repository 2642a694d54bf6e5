"""The causes that a moderator can put on a thread, from the catalogue or taught."""

from collections.abc import Set
from dataclasses import dataclass

from triage.causes import Cause, Confidence, load_catalogue
from triage.causes.proofs.record import proof_of
from triage.models import TaughtCause
from triage.teaching.matching import find_taught, offered_causes, taught_among, worded


@dataclass(frozen=True)
class Choice:
    id: str
    family: str
    title: str
    is_taught: bool = False


def find_cause(cause_id: str) -> Cause | None:
    """In general terms, for a post that it did not match. None if it is not, or no longer, offered."""
    if taught := find_taught(cause_id, offered_causes().select_related("answer")):
        return worded(taught, evidence=())
    entry = next((entry for entry in load_catalogue().entries if entry.id == cause_id), None)
    if entry is None:
        return None
    proof = proof_of(entry)
    return Cause(
        id=entry.id,
        family=entry.family,
        confidence=Confidence.HIGH,
        title=entry.title,
        explanation=entry.explanation.render({}),
        fix=entry.fix.render({}),
        evidence=(),
        docs=entry.docs,
        reproduced_on=proof.reproduced_on if proof else "",
    )


def titles_of(cause_ids: Set[str]) -> dict[str, str]:
    """For moderators: retired causes are among them. One that the catalogue no longer has is left out."""
    built_in = {entry.id: entry.title for entry in load_catalogue().entries if entry.id in cause_ids}
    taught = taught_among(cause_ids, TaughtCause.objects.only("title"))
    return built_in | {cause.cause_id: cause.title for cause in taught}


def all_choices() -> list[Choice]:
    """Taught ones first."""
    taught = offered_causes().only("title", "family").order_by("-pk")
    entries = sorted(load_catalogue().entries, key=lambda entry: entry.title)
    return [
        *(Choice(cause.cause_id, cause.family, cause.title, is_taught=True) for cause in taught),
        *(Choice(entry.id, entry.family, entry.title) for entry in entries),
    ]


def search_choices(words: str) -> list[Choice]:
    """Those with every word in their title, family or id."""
    wanted = words.lower().split()
    texts = {choice: f"{choice.title} {choice.family} {choice.id}".lower() for choice in all_choices()}
    return [choice for choice, text in texts.items() if all(word in text for word in wanted)]
