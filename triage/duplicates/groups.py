"""Threads that have the same error and the same cause."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from forum.keeping import kept
from forum.models import Post, Question
from forum.models.questions import UNLISTED
from triage.duplicates.actions import MOST_AT_ONCE
from triage.duplicates.rejections import rejections_among
from triage.duplicates.summaries import Summary, best_first, summarise
from triage.models import IndexEntry, Rejection, Report

MOST_GROUPS = 3000

Key = tuple[str, str]  # a fingerprint and a cause


@dataclass(frozen=True)
class Group:
    fingerprint: str
    cause: str  # empty where triage is sure of none
    size: int
    error_line: str  # of its newest thread, as is the cause's title
    cause_title: str


@dataclass(frozen=True)
class GroupPage:
    groups: list[Group]
    next_start: int | None


@dataclass(frozen=True)
class Members:
    group: Group
    target: Summary
    candidates: list[Summary]  # a page of them, the best to keep first
    possible: int  # how many there are on all pages
    next_start: int | None
    rejected: int  # how many are left out, as no duplicates of the target


class _Count(NamedTuple):
    size: int
    newest: int  # a question's id


def ranked_groups() -> list[Key]:
    """Largest first."""
    counted = _entries().values("fingerprint", "cause").annotate(size=Count("*")).filter(size__gt=1)
    ranked = counted.order_by("-size", "fingerprint", "cause").values_list("fingerprint", "cause")
    return kept("ranked groups", lambda: list(ranked[:MOST_GROUPS]))


def read_groups(*, start: int = 0, size: int) -> GroupPage:
    """Whatever the age of the ranking, each group is shown as it is now."""
    ranked = ranked_groups()
    keys = ranked[start : start + size]
    rows = _grouped(keys).annotate(size=Count("*"), newest=Max("question"))
    counts = {(fingerprint, cause): _Count(*count) for fingerprint, cause, *count in rows}
    settled = _settled(counts)
    groups = _describe({key: counts[key] for key in keys if key in counts and key not in settled})
    return GroupPage(groups, start + size if len(ranked) > start + size else None)


def read_members(
    fingerprint: str, cause: str, *, target_id: int | None = None, start: int = 0, size: int = MOST_AT_ONCE
) -> Members | None:
    """None if nothing is left to decide. The target is the one asked for, or else the best to keep."""
    ids = _members_of([(fingerprint, cause)]).get((fingerprint, cause), [])
    rejected = rejections_among(ids)
    ranked = best_first(_undecided(ids, rejected))
    if not ranked:
        return None
    (group,) = _describe({(fingerprint, cause): _Count(len(ids), max(ids))})
    target = target_id if target_id and target_id in ranked else ranked[0]
    possible = [pk for pk in ranked if pk != target and (pk, target) not in rejected]
    summaries = summarise([target, *possible[start : start + size]])
    return Members(
        group=group,
        target=summaries.pop(target),
        candidates=list(summaries.values()),
        possible=len(possible),
        next_start=start + size if len(possible) > start + size else None,
        rejected=len(ids) - 1 - len(possible),
    )


def _entries() -> QuerySet[IndexEntry]:
    """Of listed threads. The others are few, so it is quicker to leave them out than to look each up."""
    unlisted = Question.objects.filter(UNLISTED, pk=OuterRef("question"))
    return IndexEntry.objects.exclude(fingerprint="").exclude(Exists(unlisted))


def _grouped(keys: list[Key]) -> QuerySet[IndexEntry, Any]:
    wanted = Q(pk__in=[])
    for fingerprint, cause in keys:
        wanted |= Q(fingerprint=fingerprint, cause=cause)
    return _entries().filter(wanted).values_list("fingerprint", "cause")


def _members_of(keys: list[Key]) -> dict[Key, list[int]]:
    rows = _grouped(keys).annotate(ids=ArrayAgg("question"))
    return {(fingerprint, cause): ids for fingerprint, cause, ids in rows}


def _settled(counts: dict[Key, _Count]) -> set[Key]:
    """The groups in which every pair is rejected. That takes a row for each, which rules out the large."""
    rows = Rejection.objects.count()
    small = _members_of([key for key, count in counts.items() if count.size * (count.size - 1) <= rows])
    rejected = rejections_among([pk for ids in small.values() for pk in ids])
    return {key for key, ids in small.items() if not _undecided(ids, rejected)}


def _undecided(thread_ids: Collection[int], rejected: Iterable[tuple[int, int]]) -> set[int]:
    """Those that may yet be the duplicate of another of them."""
    members = set(thread_ids)
    apart_from = Counter(one for one, other in rejected if one in members and other in members)
    return {member for member in members if apart_from[member] < len(members) - 1}


def _describe(counts: dict[Key, _Count]) -> list[Group]:
    newest = [count.newest for count in counts.values()]
    reports = Report.objects.filter(post__question__in=newest, post__kind=Post.Kind.QUESTION)
    rows = reports.values_list("post__question", "error_line", "data__causes")
    found = {pk: (error_line, causes) for pk, error_line, causes in rows}
    groups = []
    for (fingerprint, cause), count in counts.items():
        error_line, causes = found[count.newest]
        title = next((each["title"] for each in causes or [] if each["id"] == cause), cause)
        groups.append(Group(fingerprint, cause, count.size, error_line, title))
    return groups
