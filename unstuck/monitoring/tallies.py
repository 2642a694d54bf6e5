"""Counters and histograms, added up in memory and then in PostgreSQL, where all processes share them."""

import json
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from threading import Lock

from django.db import connection
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.utils import floatToGoString

from unstuck.monitoring.models import Tally

Labels = tuple[str, ...]
Totals = Mapping[Labels, Mapping[str, float]]  # of one metric: each series has a value for each part

SUM = "sum"
# Rows are locked in one order, so that two processes cannot deadlock.
ADD = """
INSERT INTO monitoring_tally AS tally (metric, labels, part, value)
SELECT * FROM unnest(%s::text[], %s::jsonb[], %s::text[], %s::float8[]) ORDER BY 1, 2, 3
ON CONFLICT (metric, labels, part) DO UPDATE SET value = tally.value + excluded.value
"""


@dataclass(frozen=True)
class Counter:
    name: str
    help: str
    labels: Labels = ()
    always: tuple[Labels, ...] = ()  # series shown from zero, or Prometheus would miss their first rise

    def describe(self, totals: Totals) -> Metric:
        family = CounterMetricFamily(self.name, self.help, labels=self.labels)
        for labels in sorted({*self.always, *totals}):
            family.add_metric(labels, totals.get(labels, {}).get("", 0))
        return family


@dataclass(frozen=True)
class Histogram:
    name: str
    help: str
    bounds: tuple[float, ...]
    labels: Labels = ()
    always: tuple[Labels, ...] = ()

    def bucket_of(self, value: float) -> str:
        place = bisect_left(self.bounds, value)
        return str(self.bounds[place] if place < len(self.bounds) else math.inf)

    def describe(self, totals: Totals) -> Metric:
        family = HistogramMetricFamily(self.name, self.help, labels=self.labels)
        bounds = [*self.bounds, math.inf]
        names = [floatToGoString(bound) for bound in bounds]  # type: ignore[no-untyped-call]
        for labels in sorted({*self.always, *totals}):
            parts = totals.get(labels, {})
            counts = [0.0] * len(bounds)
            for part in parts.keys() - {SUM}:  # an earlier release may have had other bounds
                counts[bisect_left(bounds, float(part))] += parts[part]
            family.add_metric(labels, list(zip(names, accumulate(counts), strict=True)), parts.get(SUM, 0))
        return family


class Batch:
    """What has been counted and not yet saved. Threads may share one."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._amounts: dict[tuple[str, Labels, str], float] = defaultdict(float)

    def count(self, counter: Counter, *labels: str, amount: int = 1) -> None:
        self._add({(counter.name, labels, ""): amount})

    def observe(self, histogram: Histogram, value: float, *labels: str) -> None:
        name = histogram.name
        self._add({(name, labels, histogram.bucket_of(value)): 1, (name, labels, SUM): value})

    def save(self) -> None:
        """Keeps what it could not save, for the next time."""
        with self._lock:
            amounts, self._amounts = self._amounts, defaultdict(float)
        if not amounts:
            return
        rows = [(name, json.dumps(labels), part, amount) for (name, labels, part), amount in amounts.items()]
        try:
            with connection.cursor() as cursor:
                cursor.execute(ADD, [list(column) for column in zip(*rows, strict=True)])
        except Exception:
            self._add(amounts)
            raise

    def _add(self, amounts: Mapping[tuple[str, Labels, str], float]) -> None:
        with self._lock:
            for key, amount in amounts.items():
                self._amounts[key] += amount


def read(*metrics: Counter | Histogram) -> Iterator[Metric]:
    totals: dict[str, dict[Labels, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for name, labels, part, value in Tally.objects.values_list("metric", "labels", "part", "value"):
        totals[name][tuple(labels)][part] = value
    for metric in metrics:
        yield metric.describe(totals[metric.name])
