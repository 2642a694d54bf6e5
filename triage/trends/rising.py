"""Errors that were asked about more in the last seven days than in the weeks before."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

from forum.models import Question
from triage.models import IndexEntry
from triage.reports import error_lines
from triage.similar.candidates import listed_entries
from triage.trends.scope import IN_SCOPE, QUESTIONS, RELEASE, Scope

EARLIER_WEEKS = 4
FEWEST_QUESTIONS = 2
LEAST_GROWTH = 1.5  # times the usual week
MOST_ERRORS = 10
MOST_SETUPS = 4

WEEKLY_COUNTS = f"""
    SELECT
        entry.fingerprint,
        floor(date_part('epoch', %(now)s - question.created_at) / (7 * 86400))::int AS weeks_ago,
        array_agg(question.id ORDER BY question.created_at DESC)
    FROM {QUESTIONS}
    WHERE {IN_SCOPE} AND question.created_at > %(since)s AND entry.fingerprint <> ''
    GROUP BY 1, 2
"""


@dataclass(frozen=True)
class Setup:
    framework: str
    release: str  # empty where the asker named none
    questions: int


@dataclass(frozen=True)
class Trend:
    weeks: list[int]  # questions in each, oldest first

    @property
    def this_week(self) -> int:
        return self.weeks[-1]

    @property
    def usual(self) -> float:
        return sum(self.weeks[:-1]) / EARLIER_WEEKS

    @property
    def is_rising(self) -> bool:
        return self.this_week >= max(FEWEST_QUESTIONS, self.usual * LEAST_GROWTH)

    @property
    def surprise(self) -> float:
        """The rise against the spread that chance gives such a count: 0 to 6 says more than 20 to 30."""
        return (self.this_week - self.usual) / math.sqrt(self.usual + 1)


@dataclass(frozen=True)
class RisingError:
    fingerprint: str
    trend: Trend
    error_line: str  # as the latest question has it
    thread: Question  # which shows that question
    setups: list[Setup]  # this week's, commonest first


def rising_errors(scope: Scope) -> list[RisingError]:
    """Steepest first."""
    rising = scope.kept("rising errors", lambda: _steepest(scope))
    # A question may have been hidden or purged since it was counted.
    counted = listed_entries().only("frameworks", "versions")
    entries = counted.in_bulk([pk for *_, ids in rising for pk in ids])
    this_week = {fingerprint: [pk for pk in ids if pk in entries] for fingerprint, _, ids in rising}
    latest = Question.objects.select_related("merged_root").in_bulk(
        [ids[0] for ids in this_week.values() if ids]
    )
    lines = error_lines(list(latest))
    return [
        RisingError(
            fingerprint=fingerprint,
            trend=Trend(weeks),
            error_line=lines[ids[0]],
            thread=latest[ids[0]].thread,
            setups=_setups([entries[question_id] for question_id in ids]),
        )
        for fingerprint, weeks, _ in rising
        if (ids := this_week[fingerprint])
    ]


def _steepest(scope: Scope) -> list[tuple[str, list[int], list[int]]]:
    """Each fingerprint with its weekly counts, and its questions of this week."""
    asked: dict[str, dict[int, list[int]]] = defaultdict(dict)
    since = scope.now - timedelta(weeks=EARLIER_WEEKS + 1)
    for fingerprint, weeks_ago, question_ids in scope.fetch(WEEKLY_COUNTS, since=since):
        asked[fingerprint][weeks_ago] = question_ids
    trends = {
        fingerprint: Trend([len(weeks.get(ago, [])) for ago in range(EARLIER_WEEKS, -1, -1)])
        for fingerprint, weeks in asked.items()
    }
    rising = [fingerprint for fingerprint, trend in trends.items() if trend.is_rising]
    rising = sorted(rising, key=lambda each: (-trends[each].surprise, each))[:MOST_ERRORS]
    return [(fingerprint, trends[fingerprint].weeks, asked[fingerprint][0]) for fingerprint in rising]


def _setups(entries: list[IndexEntry]) -> list[Setup]:
    counts: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        for framework in entry.frameworks:
            found = [re.match(RELEASE, version) for version in entry.versions.get(framework, [])]
            releases = {match[0] for match in found if match} or {""}
            counts.update((framework, release) for release in sorted(releases))
    return [Setup(*setup, questions) for setup, questions in counts.most_common(MOST_SETUPS)]
