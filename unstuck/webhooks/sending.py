"""Sends what is due. Each webhook has a thread of its own, so a slow one holds no worker process."""

import json
import logging
import time
from datetime import datetime, timedelta
from http import HTTPStatus
from threading import Thread

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from standardwebhooks.webhooks import Webhook as Signer

from forum.actions.ledger import record
from forum.errands import alone_at
from forum.models import Event
from unstuck.encryption import KeyLost
from unstuck.webhooks import transport
from unstuck.webhooks.destinations import read_url
from unstuck.webhooks.models import PING, Attempt, Delivery, Webhook
from unstuck.webhooks.payloads import Json, payload_of
from unstuck.webhooks.slack import as_message

logger = logging.getLogger(__name__)

CLAIM = timedelta(seconds=5)  # until a dead worker's delivery is due again; a lock guards one in flight
PAUSES = [
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (1, 5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
]


def start_senders() -> None:
    """Returns at once. The threads outlive the task, and may be cut off at any point without loss."""
    for webhook_id in _due().values_list("webhook", flat=True).distinct():
        Thread(target=_serve, args=[webhook_id], name=f"webhook {webhook_id}", daemon=True).start()


def send_due(webhook_id: int) -> None:
    """One at a time, in the whole forum: a receiver is never rushed, and a dead one costs one thread."""
    with alone_at(f"webhook {webhook_id}") as is_ours:
        while is_ours and (delivery := _next_for(webhook_id)):
            _send(delivery)


def _due() -> QuerySet[Delivery]:
    """A ping goes out even to a webhook that is not active, to show whether it can be resumed."""
    may_go = Q(webhook__state=Webhook.State.ACTIVE) | Q(topic=PING)
    return Delivery.objects.filter(may_go, state=Delivery.State.PENDING, due_at__lte=timezone.now())


def _next_for(webhook_id: int) -> Delivery | None:
    """An admin is waiting for a ping."""
    due = _due().filter(webhook=webhook_id).select_related("webhook", "event").order_by("due_at", "pk")
    return due.filter(topic=PING).first() or due.first()


def _serve(webhook_id: int) -> None:
    try:
        send_due(webhook_id)
    except Exception:
        logger.exception("Sending to webhook %s broke off, and will be tried again", webhook_id)
    finally:
        connection.close()  # this thread's own


def _send(delivery: Delivery) -> None:
    claim = timezone.now() + CLAIM
    Delivery.objects.filter(pk=delivery.pk).update(tries=delivery.tries + 1, due_at=claim)
    claimed = Delivery.objects.filter(pk=delivery.pk, due_at=claim)  # empty if it is resent meanwhile
    if delivery.tries > len(PAUSES):  # every try broke off in the forum itself
        claimed.update(state=Delivery.State.FAILED)
    elif payload := payload_of(delivery):
        _settle(claimed, _attempt(delivery, payload))
    else:
        claimed.update(state=Delivery.State.WITHDRAWN)


def _attempt(delivery: Delivery, payload: Json) -> Attempt:
    webhook, now, start = delivery.webhook, timezone.now(), time.monotonic()
    message = as_message(payload) if webhook.format == Webhook.Format.SLACK else payload
    body = json.dumps(message, cls=DjangoJSONEncoder)
    attempt = Attempt(delivery=delivery, started_at=now)
    try:
        attempt.status = transport.post(read_url(webhook.url), body.encode(), _headers(delivery, body, now))
    except transport.NoStatus as problem:
        attempt.problem = str(problem)
    except KeyLost:
        attempt.problem = "Its secret was stored under another secret key. Rotate it."
    attempt.milliseconds = round((time.monotonic() - start) * 1000)
    return attempt


def _headers(delivery: Delivery, body: str, now: datetime) -> dict[str, str]:
    signers = map(Signer, delivery.webhook.signing_secrets)
    return {
        "Content-Type": "application/json",
        "User-Agent": "Unstuck webhooks",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signer.sign(delivery.message_id, now, body) for signer in signers),
    }


@transaction.atomic
def _settle(claimed: QuerySet[Delivery], attempt: Attempt) -> None:
    """Locks the webhook."""
    delivery = attempt.delivery
    webhook = Webhook.objects.select_for_update(no_key=True).filter(deliveries=delivery).first()
    if webhook is None:
        return  # deleted meanwhile
    attempt.save()
    is_gone = attempt.status == HTTPStatus.GONE and webhook.url == delivery.webhook.url
    if attempt.succeeded:
        claimed.update(state=Delivery.State.DELIVERED)
    elif is_gone or delivery.topic == PING or delivery.tries == len(PAUSES):
        claimed.update(state=Delivery.State.FAILED)
        logger.warning("Gave up on %s: %s", delivery, attempt.problem or f"status {attempt.status}")
    else:
        claimed.update(due_at=timezone.now() + PAUSES[delivery.tries])
    if is_gone and webhook.state != Webhook.State.DISABLED:
        webhook.state = Webhook.State.DISABLED
        webhook.save(update_fields=["state"])
        record(Event.Kind.WEBHOOK_CHANGED, actor=None, webhook=webhook.pk, change="disabled")
