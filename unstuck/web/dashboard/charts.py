"""Lays out bar charts for dashboard/chart.html. Places are percentages, so that a chart fits any width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

MINUTE, HOUR, DAY = 60, 3600, 86_400
# Tops for an axis of time, each with a round half.
TIME_SCALES = [
    *(minutes * MINUTE for minutes in (2, 10, 30, 60)),
    *(hours * HOUR for hours in (2, 4, 8, 12, 24, 48)),
    *(days * DAY for days in (4, 8, 14, 30, 60)),
]
BAR_SHARE = 0.7  # of the room that a bar has
LOWEST_BAR = 1.0  # so that a value of zero differs from no value
MOST_LABELS = 5


@dataclass(frozen=True)
class Point:
    label: str
    value: float | None
    description: str


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    width: float
    height: float
    description: str


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    levels: list[tuple[float, str]]  # down the side
    labels: list[tuple[float, str]]  # along the foot


def bar_chart(points: Sequence[Point], *, top: float, words: Callable[[float], str] = str) -> Chart:
    room = 100 / len(points)
    every = -(-len(points) // MOST_LABELS)
    bars, labels = [], []
    for position, point in enumerate(points):
        middle, width = (position + 0.5) * room, room * BAR_SHARE
        if point.value is not None:
            height = max(100 * point.value / top, LOWEST_BAR)
            bars.append(Bar(middle - width / 2, 100 - height, width, height, point.description))
        if (len(points) - 1 - position) % every == 0:  # counted from the newest, which is always named
            labels.append((middle, point.label))
    return Chart(bars, levels=[(0, words(top)), (50, words(top / 2)), (100, "0")], labels=labels)


def time_scale(longest: float) -> float:
    top = next((scale for scale in TIME_SCALES if scale >= longest), TIME_SCALES[-1])
    while top < longest:
        top *= 2
    return top


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < MINUTE:
        return f"{seconds:.0f} s"
    if seconds < HOUR:
        return f"{seconds / MINUTE:.0f} min"
    amount, unit = (seconds / HOUR, "h") if seconds <= 2 * DAY else (seconds / DAY, "d")
    return f"{round(amount, 1):g} {unit}"
