import logging
import os
import warnings
from typing import Any

from celery import Celery, beat, signals
from celery.exceptions import SecurityWarning

from unstuck.home import Home

logger = logging.getLogger(__name__)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unstuck.settings")
# `unstuck up` says this itself, and Celery's advice names an option that it does not have.
warnings.filterwarnings("ignore", "You're running the worker with superuser", SecurityWarning)

app = Celery("unstuck")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["forum", "triage", "unstuck.webhooks"])
app.set_default()  # the current app is otherwise set for this thread only


class Scheduler(beat.Scheduler):
    """Keeps no schedule file that a crash could corrupt, and leaves a heartbeat for health checks."""

    producer: Any = None  # each task takes one from the pool; Celery's own waits for Redis, ever longer
    _is_failing = False

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        """Celery would log a traceback for each task, for as long as Redis is down."""
        try:
            self.apply_async(entry, advance=False)
        except beat.SchedulingError as error:
            if not self._is_failing:
                logger.warning("Scheduled work waits until Redis takes tasks again. %s", error)
            self._is_failing = True
        else:
            self._is_failing = False

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        (Home.locate().run / "scheduler-heartbeat").touch()
        return super().tick(*args, **kwargs)


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """Having any receiver stops Celery from replacing the handlers that redact secrets."""


@signals.worker_init.connect
def load_for_every_process(**kwargs: Any) -> None:
    from unstuck.preloading import load_before_forking  # needs Django, which is loaded after this module

    load_before_forking()


@signals.worker_process_init.connect
def get_ready_for_the_first_post(**kwargs: Any) -> None:
    from unstuck.preloading import warm_up_after_forking

    warm_up_after_forking()


@signals.task_postrun.connect
def shrink_after_a_task(**kwargs: Any) -> None:
    from unstuck.preloading import give_back_freed_memory

    give_back_freed_memory()
