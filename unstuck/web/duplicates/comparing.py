"""Two threads side by side, with what merging them would do."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import AnonymousUser

from forum.merge_preview import preview_merge
from forum.threads import Thread, read_thread
from pastes.environment import display_name, display_value
from triage.duplicates.pairs import Proposal
from triage.duplicates.summaries import Summary
from triage.reports import findings_for


@dataclass(frozen=True)
class Fact:
    label: str
    values: list[str]
    differs: bool


@dataclass(frozen=True)
class Side:
    summary: Summary
    thread: Thread
    cause: str
    facts: list[Fact]  # those that differ first
    advantage: str


def comparison(proposal: Proposal) -> dict[str, Any]:
    """The context that duplicates/comparison.html needs. Raises the ValidationError that the merge would."""
    duplicate, target = proposal.duplicate, proposal.target
    differing = [difference.name for difference in proposal.differences]
    return {
        "preview": preview_merge(duplicate.question, target.question),
        "pair": proposal.pair,
        "duplicate": duplicate.question,
        "target": target.question,
        "loses_resolution": duplicate.question.closed_as_completed,
        "differences": proposal.differences,
        "sides": [_side(duplicate, target, differing), _side(target, duplicate, differing)],
    }


def _side(summary: Summary, other: Summary, differing: list[str]) -> Side:
    causes = findings_for(summary.question).report["causes"]
    names = dict.fromkeys([*differing, *summary.versions])
    return Side(
        summary=summary,
        thread=read_thread(AnonymousUser(), summary.question, page=1),
        cause=causes[0]["title"] if causes else "",
        facts=[
            Fact(display_name(name), [*map(display_value, summary.versions[name])], name in differing)
            for name in names
        ],
        advantage=summary.advantage_over(other),
    )
