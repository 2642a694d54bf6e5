"""Finding tags by name: the list of them all, and completion."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from forum.access import listed_questions
from forum.models import Tag
from forum.synonyms import all_synonyms
from forum.tags import current_links, tag_counts

COMPLETIONS = 8


@dataclass(frozen=True)
class TagSummary:
    name: str
    threads: int
    description: str
    synonyms: list[str]


@dataclass(frozen=True)
class Completion:
    name: str
    synonym: str  # the name that matched, if the tag's own did not
    description: str


def find_tags(part: str = "", *, with_unused: bool = False) -> list[tuple[str, int]]:
    """Names and thread counts, most used first, of the tags with `part` in their name or a synonym."""
    synonyms = _synonyms_with(part)
    tags = _tags_with(part, synonyms)
    counts = dict(tag_counts(among=tags if part else None))
    if with_unused:
        unused = {*tags.values_list("name", flat=True), *synonyms.values()} - counts.keys()
        counts |= dict.fromkeys(sorted(unused), 0)
    return list(counts.items())


def summarise(counts: Sequence[tuple[str, int]]) -> list[TagSummary]:
    descriptions = dict(Tag.objects.filter(name__in=dict(counts)).values_list("name", "description"))
    synonyms = defaultdict(list)
    for synonym, name in all_synonyms().items():
        synonyms[name].append(synonym)
    return [TagSummary(name, threads, descriptions.get(name, ""), synonyms[name]) for name, threads in counts]


def summary_of(tag: Tag) -> TagSummary:
    return summarise(tag_counts(among=Tag.objects.filter(name=tag.name)) or [(tag.name, 0)])[0]


def complete_tag(typed: str) -> list[Completion]:
    """A whole name comes first, then those that start so, then the rest; within each, the most used."""
    typed = typed.lower()
    synonyms = _synonyms_with(typed)
    in_use = Exists(current_links().filter(tag=OuterRef("pk"), question__in=listed_questions()))
    tags = _tags_with(typed, synonyms).filter(in_use).annotate(uses=Count("links"))
    found = {name: (uses, text) for name, uses, text in tags.values_list("name", "uses", "description")}
    matches = [(name, name) for name in found if typed in name] + list(synonyms.items())

    def rank(match: tuple[str, str]) -> tuple[bool, bool, int, bool, str]:
        matched, name = match
        uses, _ = found.get(name, (0, ""))
        return matched != typed, not matched.startswith(typed), -uses, matched != name, matched

    best: dict[str, Completion] = {}
    for matched, name in sorted(matches, key=rank):
        _, description = found.get(name, (0, ""))
        best.setdefault(name, Completion(name, "" if matched == name else matched, description))
    return list(best.values())[:COMPLETIONS]


def _synonyms_with(part: str) -> dict[str, str]:
    return {synonym: name for synonym, name in all_synonyms().items() if part.lower() in synonym}


def _tags_with(part: str, synonyms: dict[str, str]) -> QuerySet[Tag]:
    return Tag.objects.filter(Q(name__contains=part.lower()) | Q(name__in=synonyms.values()), synonym_of=None)
