from importlib import import_module

from django.apps import AppConfig


class UnstuckConfig(AppConfig):
    name = "unstuck"

    def ready(self) -> None:
        import_module("unstuck.celery")
        import_module("unstuck.secret_keys")
        import_module("unstuck.monitoring.analyses")
