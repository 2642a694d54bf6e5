from celery import signals as celery
from django.apps import AppConfig
from django.core.signals import request_finished


class MonitoringConfig(AppConfig):
    name = "unstuck.monitoring"

    def ready(self) -> None:
        """The scheduler runs with this app alone, so nothing here may load the forum."""
        from unstuck.monitoring import pulse, request_ids

        celery.worker_ready.connect(pulse.on_worker_ready)
        celery.beat_init.connect(pulse.on_scheduler_started)
        celery.before_task_publish.connect(request_ids.send_with_task)
        celery.task_prerun.connect(request_ids.take_from_task)
        celery.task_postrun.connect(request_ids.forget)
        request_finished.connect(request_ids.forget)
