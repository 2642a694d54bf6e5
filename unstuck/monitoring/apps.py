from importlib import import_module

from celery import signals as celery
from django.apps import AppConfig
from django.core.signals import request_finished

from triage import signals as triage


class MonitoringConfig(AppConfig):
    name = "unstuck.monitoring"

    def ready(self) -> None:
        from unstuck.monitoring import analyses, pulse, request_ids

        import_module("unstuck.monitoring.tasks")
        triage.report_stored.connect(analyses.on_report_stored)
        triage.report_failed.connect(analyses.on_report_failed)
        celery.worker_ready.connect(pulse.on_worker_ready)
        celery.beat_init.connect(pulse.on_scheduler_started)
        celery.before_task_publish.connect(request_ids.send_with_task)
        celery.task_prerun.connect(request_ids.take_from_task)
        celery.task_postrun.connect(request_ids.forget)
        request_finished.connect(request_ids.forget)
