from django.apps import AppConfig

from forum.signals import event_recorded


class WebhooksConfig(AppConfig):
    name = "unstuck.webhooks"

    def ready(self) -> None:
        from unstuck.webhooks.receivers import on_event_recorded

        event_recorded.connect(on_event_recorded)
