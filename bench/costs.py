"""What one request of each kind costs, with no other under way."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from bench.pages import Kind
from bench.processes import POSTGRESQL, WEB, Stack
from bench.visitors import Visitor

WARMING = 0.2  # that many more requests come first and are not timed, for templates and connections


@dataclass(frozen=True)
class Times:
    """In milliseconds."""

    median: float
    p95: float
    slowest: float

    @classmethod
    def of(cls, seconds: list[float]) -> "Times":
        return cls(*(np.percentile(seconds, [50, 95, 100]) * 1000).tolist())


@dataclass(frozen=True)
class Cost:
    times: Times
    web_cpu: float  # milliseconds, the mean of the requests
    database_cpu: float

    @property
    def cpu(self) -> float:
        return self.web_cpu + self.database_cpu


def measure_cost(kind: Kind, visitor: Visitor, stack: Stack, *, count: int) -> Cost:
    requests = kind.take(count + ceil(count * WARMING))
    for request in requests[count:]:
        visitor.fetch(request)
    before = {part: stack.seconds(part) for part in (WEB, POSTGRESQL)}
    seconds = [visitor.fetch(request).seconds for request in requests[:count]]
    web, database = ((stack.seconds(part) - used) * 1000 / count for part, used in before.items())
    return Cost(Times.of(seconds), web, database)
