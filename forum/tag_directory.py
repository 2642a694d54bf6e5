"""Finding tags by name: the list of them all, and completion."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, IntegerField, OuterRef, Q, QuerySet, Subquery

from forum.access import listed_questions
from forum.models import Tag, TagLink
from forum.synonyms import all_synonyms
from forum.tags import current_links, tag_counts

COMPLETIONS = 8
CANDIDATES = 30
USES_COUNTED = 2000  # enough to tell a common tag, and quick on each keystroke


class _CountOf(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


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
    links = TagLink.objects.filter(tag=OuterRef("pk")).values("tag")[:USES_COUNTED]
    uses = dict(_tags_with(typed, synonyms).values_list("name", _CountOf(links)))
    matches = [(name, name) for name in uses if typed in name] + list(synonyms.items())

    def rank(match: tuple[str, str]) -> tuple[bool, bool, int, bool, str]:
        matched, name = match
        return matched != typed, not matched.startswith(typed), -uses.get(name, 0), matched != name, matched

    best = sorted(matches, key=rank)[:CANDIDATES]
    in_use = Exists(current_links().filter(tag=OuterRef("pk"), question__in=listed_questions()))
    tags = Tag.objects.filter(in_use, name__in=[name for _, name in best])
    descriptions = dict(tags.values_list("name", "description"))
    completions: dict[str, Completion] = {}
    for matched, name in best:
        if name in descriptions or matched != name:  # the tags of hidden threads stay hidden
            completion = Completion(name, "" if matched == name else matched, descriptions.get(name, ""))
            completions.setdefault(name, completion)
    return list(completions.values())[:COMPLETIONS]


def _synonyms_with(part: str) -> dict[str, str]:
    return {synonym: name for synonym, name in all_synonyms().items() if part.lower() in synonym}


def _tags_with(part: str, synonyms: dict[str, str]) -> QuerySet[Tag]:
    return Tag.objects.filter(Q(name__contains=part.lower()) | Q(name__in=synonyms.values()), synonym_of=None)
