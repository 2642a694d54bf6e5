"""Mixed page views from many people at once. The generator shares the machine with the forum."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

from bench.costs import Times
from bench.pages import Kind
from bench.visitors import Failure, Request, Visitor, Who

RATE = 100  # page views a second
MOST_UNDER_WAY = 200
CALLERS = 12  # who each ask again at once, to find the most that the forum serves

View = tuple[Visitor, Request]


@dataclass(frozen=True)
class Load:
    views: int
    errors: list[str]
    times: Times
    most_a_second: float


def measure_load(kinds: list[Kind], visitors: dict[Who, Visitor], *, seconds: float) -> Load:
    chance = Random(0)

    def draw() -> View:
        [kind] = chance.choices(kinds, [kind.share for kind in kinds])
        return visitors[kind.who], chance.choice(kind.requests)

    def keep_asking(deadline: float) -> list[str | None]:
        return [_error_of(draw()) for _ in _until(deadline)]

    # Views arrive at random and are timed from then, so a slow forum is not let off by fewer of them.
    arrivals = sorted(chance.uniform(0, seconds) for _ in range(max(round(RATE * seconds), 1)))
    with ThreadPoolExecutor(MOST_UNDER_WAY) as pool:
        started, views = time.perf_counter(), []
        for arrival in arrivals:
            time.sleep(max(started + arrival - time.perf_counter(), 0))
            views.append(pool.submit(_time, draw(), since=started + arrival))
        times, errors = zip(*(view.result() for view in views), strict=True)

        started = time.perf_counter()
        flat_out = [
            error for each in pool.map(keep_asking, [started + seconds / 2] * CALLERS) for error in each
        ]
        most = flat_out.count(None) / (time.perf_counter() - started)
    return Load(len(times), list(filter(None, [*errors, *flat_out])), Times.of(list(times)), most)


def _time(view: View, *, since: float) -> tuple[float, str | None]:
    error = _error_of(view)
    return time.perf_counter() - since, error


def _error_of(view: View) -> str | None:
    visitor, request = view
    try:
        visitor.fetch(request)
    except Failure as failure:
        return str(failure)
    return None


def _until(deadline: float) -> Iterator[None]:
    while time.perf_counter() < deadline:
        yield
