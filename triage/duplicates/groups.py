"""Threads that have the same error and the same cause."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, QuerySet

from forum.access import listed_questions
from forum.models import Post
from triage.duplicates.rejections import rejections_among
from triage.duplicates.summaries import Summary, summarise
from triage.models import IndexEntry, Rejection, Report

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
    candidates: list[Summary]  # the best to keep first
    rejected: int  # how many are left out, as no duplicates of the target


def read_groups(*, start: int = 0, size: int) -> GroupPage:
    """Largest first. All groups are counted to rank any, so an offset costs no more than a key would."""
    counted = _entries().values("fingerprint", "cause").annotate(size=Count("*")).filter(size__gt=1)
    ranked = counted.annotate(ids=ArrayAgg("question")).order_by("-size", "fingerprint", "cause")
    found = list(ranked.values_list("fingerprint", "cause", "ids")[start : start + size + 1])
    members = {(fingerprint, cause): ids for fingerprint, cause, ids in found[:size]}
    settled = _settled(members)
    groups = _describe({key: ids for key, ids in members.items() if key not in settled})
    return GroupPage(groups, start + size if len(found) > size else None)


def read_members(fingerprint: str, cause: str, *, target_id: int | None = None) -> Members | None:
    """None if nothing is left to decide. The target is the one asked for, or else the best to keep."""
    ids = list(_entries().filter(fingerprint=fingerprint, cause=cause).values_list("pk", flat=True))
    rejected = rejections_among(ids)
    summaries = summarise(_undecided(ids, rejected))
    if not summaries:
        return None
    (group,) = _describe({(fingerprint, cause): ids})
    target = summaries.pop(target_id if target_id in summaries else next(iter(summaries)))
    candidates = [summary for pk, summary in summaries.items() if (pk, target.question.pk) not in rejected]
    return Members(group, target, candidates, rejected=len(ids) - 1 - len(candidates))


def _entries() -> QuerySet[IndexEntry]:
    return IndexEntry.objects.filter(question__in=listed_questions()).exclude(fingerprint="")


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
