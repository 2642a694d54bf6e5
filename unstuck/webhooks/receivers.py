"""The little that happens inside an action's own transaction, however many webhooks there are."""

from typing import Any

from forum.errands import leave_errand
from forum.models import Event
from unstuck.webhooks import tasks
from unstuck.webhooks.models import Webhook
from unstuck.webhooks.routing import matters


def on_event_recorded(*, event: Event, **kwargs: Any) -> None:
    if matters(event):
        leave_errand(tasks.deliver, event)
    elif event.kind == Event.Kind.TAG_RENAMED:
        _follow_rename(event.details["tag"], event.details["to"])


def _follow_rename(old: str, new: str) -> None:
    """The old name is a synonym now, but a moderator may remove it. A merged name stays, for the undoing."""
    for webhook in Webhook.objects.select_for_update(no_key=True).filter(tags__contains=[old]).order_by("pk"):
        webhook.tags = list(dict.fromkeys(new if name == old else name for name in webhook.tags))
        webhook.save(update_fields=["tags"])
