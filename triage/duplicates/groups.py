"""Threads that have the same error and the same cause."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Q, QuerySet

from forum.access import listed_questions
from forum.arrays import among
from forum.keeping import kept
from forum.models import Post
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


def ranked_groups() -> list[Key]:
    """Largest first."""
    listed = _entries().filter(question__in=listed_questions())
    counted = listed.values("fingerprint", "cause").annotate(size=Count("*")).filter(size__gt=1)
    ranked = counted.order_by("-size", "fingerprint", "cause").values_list("fingerprint", "cause")
    return kept("ranked groups", lambda: list(ranked[:MOST_GROUPS]))


def read_groups(*, start: int = 0, size: int) -> GroupPage:
    """Whatever the age of the ranking, each group is shown as it is now."""
    ranked = ranked_groups()
    members = _members_of(ranked[start : start + size])
    settled = _settled(members)
    groups = _describe({key: ids for key, ids in members.items() if key not in settled})
    return GroupPage(groups, start + size if len(ranked) > start + size else None)


def read_members(
    fingerprint: str, cause: str, *, target_id: int | None = None, start: int = 0, size: int = MOST_AT_ONCE
) -> Members | None:
    """None if nothing is left to decide. The target is the one asked for, or else the best to keep."""
    ids = _members_of([(fingerprint, cause)])[fingerprint, cause]
    rejected = rejections_among(ids)
    ranked = best_first(_undecided(ids, rejected))
    if not ranked:
        return None
    (group,) = _describe({(fingerprint, cause): ids})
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


def _members_of(keys: list[Key]) -> dict[Key, list[int]]:
    """Two plain reads of an index, where a join would look up each thread by itself, or read them all."""
    wanted = Q(pk__in=[])
    for fingerprint, cause in keys:
        wanted |= Q(fingerprint=fingerprint, cause=cause)
    rows = _entries().filter(wanted).values_list("fingerprint", "cause").annotate(ids=ArrayAgg("question"))
    found = {(fingerprint, cause): ids for fingerprint, cause, ids in rows}
    questions = listed_questions().filter(among("pk", chain(*found.values())))
    listed = set(questions.aggregate(ids=ArrayAgg("pk", default=[]))["ids"])
    return {key: [pk for pk in found.get(key, []) if pk in listed] for key in keys}


def _entries() -> QuerySet[IndexEntry]:
    return IndexEntry.objects.exclude(fingerprint="")


def _settled(members: dict[Key, list[int]]) -> set[Key]:
    """The groups in which every pair is rejected. That takes a row for each, which rules out the large."""
    rows = Rejection.objects.count()
    small = {key: ids for key, ids in members.items() if len(ids) * (len(ids) - 1) <= rows}
    rejected = rejections_among([pk for ids in small.values() for pk in ids])
    return {key for key, ids in small.items() if not _undecided(ids, rejected)}


def _undecided(thread_ids: Collection[int], rejected: Iterable[tuple[int, int]]) -> set[int]:
    """Those that may yet be the duplicate of another of them."""
    members = set(thread_ids)
    apart_from = Counter(one for one, other in rejected if one in members and other in members)
    return {member for member in members if apart_from[member] < len(members) - 1}


def _describe(members: dict[Key, list[int]]) -> list[Group]:
    newest = [max(ids) for ids in members.values()]
    reports = Report.objects.filter(post__question__in=newest, post__kind=Post.Kind.QUESTION)
    rows = reports.values_list("post__question", "error_line", "data__causes")
    found = {pk: (error_line, causes) for pk, error_line, causes in rows}
    groups = []
    for (fingerprint, cause), ids in members.items():
        error_line, causes = found[max(ids)]
        title = next((each["title"] for each in causes or [] if each["id"] == cause), cause)
        groups.append(Group(fingerprint, cause, len(ids), error_line, title))
    return groups
