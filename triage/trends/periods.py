"""The stretches of time that the dashboard offers, and the steps that each is drawn in."""

from datetime import date, timedelta
from enum import StrEnum


class Step(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"

    def start_of(self, day: date) -> date:
        """As PostgreSQL's `date_trunc` has it."""
        return {
            Step.DAY: day,
            Step.WEEK: day - timedelta(days=day.weekday()),
            Step.MONTH: day.replace(day=1),
            Step.YEAR: day.replace(month=1, day=1),
        }[self]

    def starts(self, count: int, *, until: date) -> list[date]:
        """Oldest first. The last of these steps holds `until`."""
        starts = [self.start_of(until)]
        while len(starts) < count:
            starts.append(self.start_of(starts[-1] - timedelta(days=1)))
        return starts[::-1]


class Period(StrEnum):
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"
    DECADE = "decade"

    @property
    def step(self) -> Step:
        return STEPS[self][1]

    @property
    def steps(self) -> int:
        return STEPS[self][0]

    @property
    def label(self) -> str:
        return f"{self.steps} {self.step}s"


STEPS = {
    Period.MONTH: (30, Step.DAY),
    Period.QUARTER: (13, Step.WEEK),
    Period.YEAR: (12, Step.MONTH),
    Period.DECADE: (10, Step.YEAR),
}
