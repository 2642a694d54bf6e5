"""How many questions get solved, and how long they wait for an answer."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from forum.models.sources import SAMPLES
from triage.trends.periods import Period
from triage.trends.scope import IN_SCOPE, OF_THREAD, QUESTIONS, RELEASES, Scope

MOST_PARTS = 50

FIGURES = """
    count(*), count(*) FILTER (WHERE solved), count(*) FILTER (WHERE answered), count(wait),
    percentile_cont(0.5) WITHIN GROUP (ORDER BY wait)
"""
# An undated answer may have been the first, so it leaves the wait unknown. So does a misdated one.
# The samples are answered as they are loaded, which is no wait either.
OUTCOMES = f"""
    WITH asked AS MATERIALIZED (
        SELECT
            date_trunc(%(step)s, question.created_at)::date AS start,
            CASE WHEN %(framework)s = '' THEN entry.frameworks ELSE {RELEASES} END AS parts,
            {OF_THREAD.format("accepted_answer_id IS NOT NULL OR closed_as_completed")} AS solved,
            answers.all_dated IS NOT NULL AS answered,
            CASE WHEN answers.all_dated AND answers.first >= question.created_at
                AND question.source <> '{SAMPLES}'
                THEN date_part('epoch', answers.first - question.created_at)
            END AS wait
        FROM {QUESTIONS}, LATERAL (
            SELECT min(created_at) AS first, bool_and(created_at IS NOT NULL) AS all_dated
            FROM forum_post
            WHERE question_id = question.id AND kind = 'answer' AND deleted_at IS NULL
                AND (author_id = question.author_id) IS NOT TRUE
        ) AS answers
        WHERE {IN_SCOPE}
    )
    SELECT NULL::date, NULL::text, {FIGURES} FROM asked
    UNION ALL SELECT start, NULL, {FIGURES} FROM asked GROUP BY start
    UNION ALL SELECT NULL, part, {FIGURES} FROM asked, unnest(parts) AS part GROUP BY part
"""


@dataclass(frozen=True)
class Figures:
    asked: int = 0
    solved: int = 0  # a merged question is solved when its thread is
    answered: int = 0  # by someone other than the asker
    timed: int = 0  # answered, with the dates that a wait needs
    median_wait: float | None = None  # seconds, over the timed

    @property
    def solved_rate(self) -> float | None:
        return self.solved / self.asked if self.asked else None


class StepFigures(NamedTuple):
    start: date
    figures: Figures


class PartFigures(NamedTuple):
    name: str
    figures: Figures


@dataclass(frozen=True)
class Outcomes:
    total: Figures
    steps: list[StepFigures]  # oldest first, with the empty ones
    parts: list[PartFigures]  # the busiest frameworks, or releases of the scope's framework


def read_outcomes(scope: Scope, period: Period) -> Outcomes:
    starts = period.step.starts(period.steps, until=scope.now.date())
    since, step = datetime.combine(starts[0], time.min, UTC), period.step.value
    rows = scope.kept(
        f"outcomes by {step} since {since}", lambda: scope.fetch(OUTCOMES, since=since, step=step)
    )
    figures = {(start, part): Figures(*numbers) for start, part, *numbers in rows}
    parts = [PartFigures(part, each) for (_, part), each in figures.items() if part is not None]
    return Outcomes(
        total=figures[None, None],
        steps=[StepFigures(start, figures.get((start, None), Figures())) for start in starts],
        parts=sorted(parts, key=lambda part: (-part.figures.asked, part.name))[:MOST_PARTS],
    )
