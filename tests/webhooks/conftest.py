import pytest

from forum.errands import run_errands
from tests.webhooks.receivers import Receiver
from unstuck.webhooks import tasks
from unstuck.webhooks.actions import add_webhook
from unstuck.webhooks.models import Topic, Webhook
from unstuck.webhooks.routing import route
from unstuck.webhooks.sending import send_due


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_ALLOW = ["127.0.0.1"]
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def hook(admin, receiver):
    def hook(*events, **fields):
        return add_webhook(
            **{"actor": admin, "url": receiver.url, "events": events or Topic.values, **fields}
        )

    return hook


@pytest.fixture
def deliver(db):
    """Does what the worker would, without its threads. test_live.py uses the real one."""

    def deliver():
        run_errands(tasks.deliver, route)
        for webhook in Webhook.objects.all():
            send_due(webhook.pk)

    return deliver
