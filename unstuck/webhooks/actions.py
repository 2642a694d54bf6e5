"""What admins do with webhooks. The audit log gets a webhook's number, and never its address."""

from base64 import b64encode
from collections.abc import Sequence
from secrets import token_bytes

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from forum.actions.ledger import record
from forum.models import Event, User
from forum.nudging import nudge
from forum.tags import clean_tags
from unstuck.encryption import KeyLost, encrypt
from unstuck.webhooks import tasks
from unstuck.webhooks.access import require_admin
from unstuck.webhooks.destinations import read_url
from unstuck.webhooks.models import PING, Delivery, Topic, Webhook

LONGEST_NAME = 80
MOST_WEBHOOKS = 25  # each holds a connection to PostgreSQL while it is being sent to


@transaction.atomic
def add_webhook(
    *,
    actor: User,
    url: str,
    events: Sequence[str],
    name: str = "",
    tags: Sequence[str] = (),
    format: str = Webhook.Format.JSON,
) -> Webhook:
    require_admin(actor)
    if Webhook.objects.count() >= MOST_WEBHOOKS:
        raise ValidationError(f"A forum has at most {MOST_WEBHOOKS} webhooks. Delete one first.")
    webhook = Webhook(name=name, url=url, events=events, tags=tags, format=format, secret=_new_secret())
    _clean(webhook)
    _save(webhook, actor, "added")
    return webhook


@transaction.atomic
def change_webhook(*, actor: User, webhook: Webhook, **changes: str | Sequence[str]) -> Webhook:
    """Locks the webhook. Takes any fields of `add_webhook`. Deliveries that wait go to the new address."""
    webhook = _lock(actor, webhook)
    before = {name: getattr(webhook, name) for name in changes}
    for name, value in changes.items():
        setattr(webhook, name, value)
    _clean(webhook)
    changed = {name for name in changes if getattr(webhook, name) != before[name]}
    if changed & {"events", "tags"}:
        webhook.listening_since = timezone.now()
    if changed:
        _save(webhook, actor, "changed")
    return webhook


@transaction.atomic
def pause_webhook(*, actor: User, webhook: Webhook) -> Webhook:
    """Locks the webhook. Its deliveries gather until it is resumed."""
    webhook = _lock(actor, webhook)
    if webhook.state == Webhook.State.ACTIVE:
        webhook.state = Webhook.State.PAUSED
        _save(webhook, actor, "paused")
    return webhook


@transaction.atomic
def resume_webhook(*, actor: User, webhook: Webhook) -> Webhook:
    """Locks the webhook."""
    webhook = _lock(actor, webhook)
    if webhook.state == Webhook.State.DISABLED:
        webhook.listening_since = timezone.now()
    if webhook.state != Webhook.State.ACTIVE:
        webhook.state = Webhook.State.ACTIVE
        _save(webhook, actor, "resumed")
        nudge(tasks.deliver)
    return webhook


@transaction.atomic
def rotate_secret(*, actor: User, webhook: Webhook) -> Webhook:
    """Locks the webhook. The old secret signs as well for a while, so the receiver can change at leisure."""
    webhook = _lock(actor, webhook)
    try:
        webhook.previous_secret = encrypt(webhook.plain_secret)
    except KeyLost:
        webhook.previous_secret = ""
    webhook.secret, webhook.rotated_at = _new_secret(), timezone.now()
    _save(webhook, actor, "rotated the secret of")
    return webhook


@transaction.atomic
def delete_webhook(*, actor: User, webhook: Webhook) -> None:
    """Locks the webhook. Its log goes with it."""
    webhook = _lock(actor, webhook)
    record(Event.Kind.WEBHOOK_CHANGED, actor=actor, webhook=webhook.pk, change="deleted")
    webhook.delete()


@transaction.atomic
def ping_webhook(*, actor: User, webhook: Webhook) -> Delivery:
    """Locks the webhook."""
    delivery = _lock(actor, webhook).deliveries.create(topic=PING)
    nudge(tasks.deliver)
    return delivery


@transaction.atomic
def resend_delivery(*, actor: User, delivery: Delivery) -> Delivery:
    """Locks the webhook. The delivery keeps its id, and starts its tries again."""
    this_one = _lock(actor, delivery.webhook).deliveries.filter(pk=delivery.pk)
    if not this_one.update(state=Delivery.State.PENDING, tries=0, due_at=timezone.now()):
        raise Http404("There is no such delivery.")
    nudge(tasks.deliver)
    return this_one.get()


def _lock(actor: User, webhook: Webhook) -> Webhook:
    require_admin(actor)
    locked = Webhook.objects.select_for_update(no_key=True).filter(pk=webhook.pk).first()
    if locked is None:
        raise Http404("There is no such webhook.")
    return locked


def _clean(webhook: Webhook) -> None:
    read_url(webhook.url)
    webhook.name = " ".join(webhook.name.split())
    webhook.tags = clean_tags(webhook.tags)
    webhook.events = [topic for topic in Topic.values if topic in webhook.events]
    if not webhook.events:
        raise ValidationError("Choose at least one event.")


def _save(webhook: Webhook, actor: User, change: str) -> None:
    webhook.save()
    record(Event.Kind.WEBHOOK_CHANGED, actor=actor, webhook=webhook.pk, change=change)


def _new_secret() -> str:
    return encrypt(f"whsec_{b64encode(token_bytes(32)).decode()}")
