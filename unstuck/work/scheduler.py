"""Sends tasks by the clock."""

import logging
from typing import Any

from celery import beat

from unstuck.celery import app
from unstuck.home import Home

logger = logging.getLogger(__name__)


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


if __name__ == "__main__":  # Celery's own command line would add 14 MB
    app.Beat(scheduler="unstuck.work.scheduler:Scheduler", quiet=True).run()
