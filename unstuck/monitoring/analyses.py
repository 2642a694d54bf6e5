"""Counts and times triage. Totals are saved after the commit, so that no worker waits for another's."""

import logging
from typing import Any

from django.db import transaction
from django.db.models import F
from django.dispatch import receiver

from triage.models import Report
from triage.signals import report_failed, report_stored
from unstuck.monitoring.tallies import Batch, Counter, Histogram

logger = logging.getLogger(__name__)

QUEUES = {True: "urgent", False: "background"}  # by `Report.is_urgent`
BOTH = tuple((queue,) for queue in QUEUES.values())

ENGINE = Histogram(
    "unstuck_triage_engine_seconds",
    "Time that the engine took over a post.",
    (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10),
    ("queue",),
    always=BOTH,
)
LATENCY = Histogram(
    "unstuck_triage_latency_seconds",
    "Time from posting or editing to the stored report.",
    (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300),
    always=((),),
)
FAILED_ATTEMPTS = Counter(
    "unstuck_triage_failed_attempts_total",
    "Attempts that raised, timed out or lost their worker.",
    ("queue",),
    always=BOTH,
)
FAILURES = Counter(
    "unstuck_triage_failures_total", "Posts that ran out of attempts.", ("queue",), always=BOTH
)


@receiver(report_stored)
def on_report_stored(*, claim: Report, seconds: float, **kwargs: Any) -> None:
    batch, queue = Batch(), QUEUES[claim.is_urgent]
    batch.observe(ENGINE, seconds, queue)
    if claim.attempts > 1:
        batch.count(FAILED_ATTEMPTS, queue, amount=claim.attempts - 1)
    if claim.is_urgent:
        waited = Report.objects.values_list(F("analysed_at") - F("requested_at"), flat=True).get(pk=claim.pk)
        batch.observe(LATENCY, max(waited.total_seconds(), 0))  # the clock may have been set back
        logger.info("Post %s has its report after %.2f s", claim.pk, waited.total_seconds())
    transaction.on_commit(batch.save, robust=True)


@receiver(report_failed)
def on_report_failed(*, claim: Report, **kwargs: Any) -> None:
    batch, queue = Batch(), QUEUES[claim.is_urgent]
    batch.count(FAILED_ATTEMPTS, queue, amount=claim.attempts)
    batch.count(FAILURES, queue)
    transaction.on_commit(batch.save, robust=True)
