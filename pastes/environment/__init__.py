"""Reads the asker's environment from a post.

Each source module lists the places that seem to give a fact. This one decides which of them to believe.
"""

from collections import defaultdict
from collections.abc import Iterable

from pastes.environment import forms, gpus, packages, paths, prose, reports, systems, versions
from pastes.environment.boilerplate import prepare
from pastes.environment.names import canonical_name, display_name, display_value, is_known
from pastes.environment.scanning import Mention
from pastes.model import Fact

__all__ = ["canonical_name", "display_name", "display_value", "is_known", "read_facts"]

_SOURCES = (prose, forms, reports, packages, paths, systems, gpus)
_MOST_VALUES = 8  # of one name; more is a table of releases, not what someone tried
_LONGEST_VALUE = 60
_LONGEST_EVIDENCE = 160


def read_facts(text: str) -> tuple[Fact, ...]:
    """Every version, system and GPU that the asker ran, in order of appearance and each once."""
    post = prepare(text)
    by_name: dict[str, list[Mention]] = defaultdict(list)
    for mention in sorted(mention for source in _SOURCES for mention in source.read(post)):
        if _is_plausible(mention):
            by_name[mention.name].append(mention)
    if "cuda" not in post.lower and not by_name.keys() & {"gpu", "driver"}:
        # pip installs a +cu121 build on machines without a GPU too, so the tag alone shows no CUDA.
        by_name.pop("cuda", None)
    believed = sorted(mention for mentions in by_name.values() for mention in _believe(mentions))
    return tuple(Fact(mention.name, mention.value, _evidence(text, mention.position)) for mention in believed)


def _is_plausible(mention: Mention) -> bool:
    if len(mention.value) > _LONGEST_VALUE:
        return False
    return mention.name in ("os", "gpu") or versions.is_plausible(mention.name, mention.value)


def _believe(mentions: list[Mention]) -> list[Mention]:
    """Of the mentions of one name, the firm ones that no other says better."""
    firm = [mention for mention in mentions if not mention.weak]
    distinct = _first_of_each_value(firm or mentions)[: _MOST_VALUES * 4]
    refines = gpus.refines if mentions[0].name == "gpu" else versions.refines
    best = [each for each in distinct if not any(refines(other.value, each.value) for other in distinct)]
    return best[:_MOST_VALUES]


def _first_of_each_value(mentions: Iterable[Mention]) -> list[Mention]:
    first: dict[str, Mention] = {}
    for mention in mentions:
        first.setdefault(mention.value, mention)
    return list(first.values())


def _evidence(text: str, position: int) -> str:
    """The line that holds a position or, of a long line, the part around it."""
    start = text.rfind("\n", 0, position) + 1
    end = text.find("\n", position)
    if end == -1:
        end = len(text)
    if end - start > _LONGEST_EVIDENCE:
        start = max(start, min(position - _LONGEST_EVIDENCE // 2, end - _LONGEST_EVIDENCE))
        end = start + _LONGEST_EVIDENCE
    return text[start:end].strip()
