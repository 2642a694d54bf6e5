from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks

from forum.signals import event_recorded
from unstuck.webhooks.destinations import Allowed


class WebhooksConfig(AppConfig):
    name = "unstuck.webhooks"

    def ready(self) -> None:
        from unstuck.webhooks.receivers import on_event_recorded

        event_recorded.connect(on_event_recorded)
        checks.register(check_allowed_destinations)


def check_allowed_destinations(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        Allowed(settings.WEBHOOK_ALLOW)
    except ValueError as error:
        return [checks.Error(f"In UNSTUCK_WEBHOOK_ALLOW, {error}.", id="webhooks.E001")]
    return []
