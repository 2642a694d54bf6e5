"""The log of deliveries."""

from datetime import timedelta

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.utils import timezone

from unstuck.webhooks.models import Attempt, Delivery, Webhook

KEPT_FOR = timedelta(days=30)
BATCH_SIZE = 1000


def deliveries_of(webhook: Webhook, *, state: str = "") -> QuerySet[Delivery]:
    deliveries = webhook.deliveries.select_related("event").prefetch_related("attempts")
    return deliveries.filter(state=state) if state else deliveries


def with_health(webhooks: QuerySet[Webhook]) -> list[tuple[Webhook, Attempt | None, int]]:
    """Each webhook with the last attempt at its newest tried delivery, and how many deliveries wait."""
    newest = Attempt.objects.filter(delivery__webhook=OuterRef("pk")).order_by("-delivery", "-pk")
    last_ids = dict(webhooks.values_list("pk", Subquery(newest.values("pk")[:1])))
    attempts = Attempt.objects.in_bulk(filter(None, last_ids.values()))
    pending = Delivery.objects.filter(state=Delivery.State.PENDING)
    waiting = dict(pending.values_list("webhook").annotate(Count("pk")))
    return [(each, attempts.get(last_ids.get(each.pk)), waiting.get(each.pk, 0)) for each in webhooks]


def clear_old_deliveries() -> None:
    """Also those that a long pause has held. One that was resent counts from then."""
    old = Delivery.objects.filter(due_at__lt=timezone.now() - KEPT_FOR)
    while batch := list(old.values_list("pk", flat=True)[:BATCH_SIZE]):
        old.filter(pk__in=batch).delete()
