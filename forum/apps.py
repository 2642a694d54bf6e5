from django.apps import AppConfig

from forum.signals import event_recorded


class ForumConfig(AppConfig):
    name = "forum"

    def ready(self) -> None:
        from forum.inbox.receivers import on_event_recorded

        event_recorded.connect(on_event_recorded)
