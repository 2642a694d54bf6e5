"""A thread's versions: how they differ from another's, and how a search filters by them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pastes import PLATFORM, Fact
from pastes.environment import display_name, display_value

Versions = Mapping[str, Sequence[str]]  # a package or part of the platform, and each value that a post gives

RELEASE = re.compile(r"(\d+)(?:\.(\d+))?(?:\.(\d+))?", re.ASCII)  # the start of 2.3.0+cu121
PLACES = (10**10, 10**5, 1)  # of the major, minor and patch number, in a release's rank
LARGEST_PART = 10**5 - 1


@dataclass(frozen=True)
class Difference:
    name: str
    mine: list[str]
    theirs: list[str]

    @property
    def label(self) -> str:
        return display_name(self.name)

    @property
    def mine_shown(self) -> list[str]:
        return list(map(display_value, self.mine))

    @property
    def theirs_shown(self) -> list[str]:
        return list(map(display_value, self.theirs))


def versions_of(facts: Iterable[Fact]) -> dict[str, list[str]]:
    versions: dict[str, list[str]] = {}
    for fact in facts:
        versions.setdefault(fact.name, []).append(fact.value)
    return versions


def differences(mine: Versions, theirs: Versions, *, first: Sequence[str] = ()) -> list[Difference]:
    """What both posts state and disagree on: the names in `first`, then the platform, then the rest."""
    names = dict.fromkeys([*first, *PLATFORM, *sorted(mine)])
    return [
        Difference(name, list(mine[name]), list(theirs[name]))
        for name in names
        if mine.get(name)
        and theirs.get(name)
        and not any(_agree(one, other) for one in mine[name] for other in theirs[name])
    ]


def span_of(version: str) -> range | None:
    """The ranks that a version stands for: 2.1 is every 2.1.x. Ranks sort as releases do."""
    release = RELEASE.match(version)
    if release is None:
        return None
    parts = [min(int(part[:9]), LARGEST_PART) for part in release.groups() if part]
    start = sum(part * place for part, place in zip(parts, PLACES, strict=False))
    return range(start, start + PLACES[len(parts) - 1])


def _agree(one: str, other: str) -> bool:
    """Python 3.10 and 3.10.12 may well be the same."""
    first, second = span_of(one), span_of(other)
    if first is None or second is None:
        return one.lower() == other.lower()
    return first.start in second or second.start in first
