from typing import Any

from django.apps import AppConfig
from django.core import checks

from forum.signals import post_changed, posts_imported
from triage.causes import CatalogueError, load_catalogue
from triage.causes.releases import TableError, load_tables


class TriageConfig(AppConfig):
    name = "triage"

    def ready(self) -> None:
        from triage.requests import on_post_changed, on_posts_imported

        post_changed.connect(on_post_changed)
        posts_imported.connect(on_posts_imported)
        checks.register(check_catalogue)


def check_catalogue(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        load_catalogue()
        load_tables()
    except (CatalogueError, TableError) as error:
        return [checks.Error(str(error), id="triage.E001")]
    return []
