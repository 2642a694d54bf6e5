"""Finding tags by name: the list of them all, and completion."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Max, OuterRef, Q, QuerySet

from forum.access import listed_questions
from forum.keeping import kept
from forum.models import Event, Question, Tag
from forum.subqueries import has_row
from forum.synonyms import all_synonyms
from forum.tags import current_links, tag_counts

COMPLETIONS = 8
CANDIDATES = 30
# After one of these, kept counts would show a name that is gone.
RENAMING = [
    Event.Kind.TAG_RENAMED,
    Event.Kind.TAGS_MERGED,
    Event.Kind.SYNONYM_ADDED,
    Event.Kind.SYNONYM_REMOVED,
]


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


def threads_by_tag() -> dict[str, int]:
    """Each tag in use, most used first. Kept counts end when a name changes, or a thread goes or returns."""
    renamings = Event.objects.filter(kind__in=RENAMING).count()
    deleted = Question.objects.filter(deleted_at__isnull=False).aggregate(Count("pk"), Max("deleted_at"))
    return kept(f"threads by tag, after {renamings} and {deleted}", lambda: dict(tag_counts()))


def find_tags(part: str = "", *, with_unused: bool = False) -> list[tuple[str, int]]:
    """Names and thread counts, most used first, of the tags with `part` in their name or a synonym."""
    part, counts = part.lower(), threads_by_tag()
    synonyms = _synonyms_with(part) if part or with_unused else {}
    stood_for = set(synonyms.values())
    counts = {name: threads for name, threads in counts.items() if part in name or name in stood_for}
    if with_unused:
        unused = {*_tags_with(part, synonyms).values_list("name", flat=True), *stood_for} - counts.keys()
        counts |= dict.fromkeys(sorted(unused), 0)
    return list(counts.items())


def summarise(counts: Sequence[tuple[str, int]]) -> list[TagSummary]:
    descriptions = dict(Tag.objects.filter(name__in=dict(counts)).values_list("name", "description"))
    synonyms = defaultdict(list)
    for synonym, name in all_synonyms().items():
        synonyms[name].append(synonym)
    return [TagSummary(name, threads, descriptions.get(name, ""), synonyms[name]) for name, threads in counts]


def summary_of(tag: Tag) -> TagSummary:
    return summarise([(tag.name, threads_by_tag().get(tag.name, 0))])[0]


def complete_tag(typed: str) -> list[Completion]:
    """A whole name comes first, then those that start so, then the rest; within each, the most used."""
    typed = typed.lower()
    synonyms = _synonyms_with(typed)
    uses, names = threads_by_tag(), _tags_with(typed, synonyms).values_list("name", flat=True)
    matches = [(name, name) for name in names if typed in name] + list(synonyms.items())

    def rank(match: tuple[str, str]) -> tuple[bool, bool, int, bool, str]:
        matched, name = match
        return matched != typed, not matched.startswith(typed), -uses.get(name, 0), matched != name, matched

    best = sorted(matches, key=rank)[:CANDIDATES]
    listed = current_links().filter(tag=OuterRef("pk"), question__in=listed_questions())
    tags = Tag.objects.filter(has_row(listed), name__in=[name for _, name in best])
    descriptions = dict(tags.values_list("name", "description"))
    completions: dict[str, Completion] = {}
    for matched, name in best:
        if name in descriptions or matched != name:  # the tags of hidden threads stay hidden
            completion = Completion(name, "" if matched == name else matched, descriptions.get(name, ""))
            completions.setdefault(name, completion)
    return list(completions.values())[:COMPLETIONS]


def _synonyms_with(part: str) -> dict[str, str]:
    return {synonym: name for synonym, name in all_synonyms().items() if part in synonym}


def _tags_with(part: str, synonyms: dict[str, str]) -> QuerySet[Tag]:
    return Tag.objects.filter(Q(name__contains=part) | Q(name__in=synonyms.values()), synonym_of=None)
