from django.apps import AppConfig
from django.db.backends.signals import connection_created

from forum.prepared import allow_preparing
from forum.signals import event_recorded, post_changed, post_purged


class ForumConfig(AppConfig):
    name = "forum"

    def ready(self) -> None:
        from forum import changes, receipts
        from forum.actions.uploading import link_uploads
        from forum.inbox.receivers import on_event_recorded

        connection_created.connect(allow_preparing)
        for listener in (on_event_recorded, changes.wake_readers, receipts.on_event_recorded):
            event_recorded.connect(listener)
        post_changed.connect(link_uploads)
        post_purged.connect(link_uploads)
        post_purged.connect(receipts.on_post_purged)
