from typing import Any

from django.apps import AppConfig
from django.core import checks

from forum import signals
from triage.causes import CatalogueError, load_catalogue
from triage.causes.releases import load_tables


class TriageConfig(AppConfig):
    name = "triage"

    def ready(self) -> None:
        from triage import notices, purging, requests
        from triage.duplicates.actions import keep_unmerged_apart
        from triage.similar.index import mark_solved_entries
        from triage.teaching.upkeep import erase_from_causes, follow_sources

        signals.post_changed.connect(requests.on_post_changed)
        signals.posts_imported.connect(requests.on_posts_imported)
        signals.threads_solved.connect(mark_solved_entries)
        for eraser in (requests.on_post_purged, purging.erase_copies, erase_from_causes):
            signals.post_purged.connect(eraser)
        for listener in (
            requests.on_event_recorded,
            notices.on_event_recorded,
            keep_unmerged_apart,
            follow_sources,
        ):
            signals.event_recorded.connect(listener)
        checks.register(check_catalogue)


def check_catalogue(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        load_catalogue()
        load_tables()
    except CatalogueError as error:
        return [checks.Error(str(error), id="triage.E001")]
    return []
