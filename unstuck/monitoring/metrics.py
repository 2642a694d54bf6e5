"""The forum's metrics. They describe the whole forum, so every web process gives the same."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version

from django.db.models import Count
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from unstuck.monitoring import analyses, backlogs, heartbeats, tallies, traffic
from unstuck.webhooks.models import Delivery, Webhook

RELEASE = version("unstuck")


@dataclass(frozen=True)
class Snapshot(Collector):
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


def exposition(stored: list[Metric] | None, *, redis_is_up: bool) -> bytes:
    """`stored` is None while the database is out of reach. Its series are then missing, rather than zero."""
    live: list[Metric] = [
        InfoMetricFamily("unstuck_build", "The release that answered.", {"version": RELEASE}),
        GaugeMetricFamily("unstuck_database_up", "Whether the database could be read.", stored is not None),
        GaugeMetricFamily("unstuck_redis_up", "Whether Redis answered.", redis_is_up),
    ]
    return generate_latest(Snapshot(live + (stored or [])))


def read_stored() -> list[Metric]:
    seen = {part: sighting.seconds_ago for part, sighting in heartbeats.sightings().items()}
    totals = tallies.read(
        analyses.ENGINE,
        analyses.LATENCY,
        analyses.FAILED_ATTEMPTS,
        analyses.FAILURES,
        traffic.REQUESTS,
        traffic.DURATION,
    )
    last_seen = _gauges("unstuck_last_seen_seconds", "Time since a part last showed life.", "part", seen)
    return [last_seen, *_triage(), *_outgoing(), *_webhooks(), *totals]


def _triage() -> Iterator[Metric]:
    queues = {name: backlogs.triage(urgent=urgent) for urgent, name in analyses.QUEUES.items()}
    sizes = {name: queue.size for name, queue in queues.items()}
    ages = {name: queue.oldest_seconds for name, queue in queues.items()}
    yield _gauges("unstuck_triage_queue_length", "Posts that wait for a report.", "queue", sizes)
    yield _gauges("unstuck_triage_queue_age_seconds", "How long the oldest has waited.", "queue", ages)
    failed = backlogs.failed_reports().count()
    yield GaugeMetricFamily("unstuck_triage_failed_reports", "Posts whose report stands as failed.", failed)


def _outgoing() -> Iterator[Metric]:
    queues = {"events": backlogs.errands(), "mail": backlogs.mail(), "webhooks": backlogs.webhooks()}
    sizes = {name: queue.size for name, queue in queues.items()}
    ages = {name: queue.oldest_seconds for name, queue in queues.items()}
    retrying = {name: queue.retrying for name, queue in queues.items()}
    yield _gauges("unstuck_outbox_length", "Events, mail and deliveries that wait to go.", "queue", sizes)
    yield _gauges("unstuck_outbox_age_seconds", "How long the oldest has waited.", "queue", ages)
    yield _gauges("unstuck_outbox_retrying", "Those that were tried and have not gone.", "queue", retrying)


def _webhooks() -> Iterator[Metric]:
    states = dict.fromkeys(Webhook.State.values, 0) | dict(
        Webhook.objects.values_list("state").annotate(Count("pk"))
    )
    yield _gauges("unstuck_webhooks", "Webhooks.", "state", states)
    failed = Delivery.objects.filter(state=Delivery.State.FAILED).count()
    yield GaugeMetricFamily(
        "unstuck_webhook_failed_deliveries", "Logged deliveries that were given up.", failed
    )


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
