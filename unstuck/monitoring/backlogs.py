"""What is waiting, and for how long. Each count reads only rows that are unfinished."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Now

from forum.models import Errand, Notification
from triage.models import Report
from unstuck.webhooks.models import Delivery, Webhook


@dataclass(frozen=True)
class Backlog:
    size: int
    oldest_seconds: float  # 0 when nothing waits
    retrying: int = 0  # of `size`, how many have been tried already


def triage(*, urgent: bool) -> Backlog:
    return _measure(_unfinished().filter(status=Report.Status.PENDING, is_urgent=urgent), "requested_at")


def errands() -> Backlog:
    """Events that have yet to become notifications and webhook deliveries."""
    return _measure(Errand.objects.all(), "event__created_at", tried=Q(attempts__gt=0))


def mail() -> Backlog:
    waiting = Notification.objects.filter(mail_due_at__isnull=False)
    return _measure(waiting, "event__created_at", tried=Q(mail_attempts__gt=0))


def webhooks() -> Backlog:
    """What an admin holds back by pausing a webhook is not late."""
    waiting = Delivery.objects.filter(state=Delivery.State.PENDING, webhook__state=Webhook.State.ACTIVE)
    return _measure(waiting, "created_at", tried=Q(tries__gt=0))


def failed_reports() -> QuerySet[Report]:
    return _unfinished().filter(status=Report.Status.FAILED)


def _unfinished() -> QuerySet[Report]:
    return Report.objects.exclude(status=Report.Status.DONE)


def _measure(rows: QuerySet[Any], since: str, *, tried: Q | None = None) -> Backlog:
    retrying = {"retrying": Count("pk", filter=tried)} if tried else {}
    found = rows.aggregate(size=Count("*"), age=Now() - Min(since), **retrying)
    age = found.pop("age")
    return Backlog(oldest_seconds=max(age.total_seconds(), 0) if age else 0, **found)
