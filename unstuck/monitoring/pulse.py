"""A thread in each web server, worker and scheduler, which says that it lives and does its small chores."""

import logging
import time
from contextlib import suppress
from threading import Thread
from typing import Any

from django.db import Error, connection

from unstuck.home import Home
from unstuck.monitoring import heartbeats, traffic
from unstuck.monitoring.heartbeats import Part
from unstuck.monitoring.log_files import trim_logs
from unstuck.monitoring.patience import begin

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 10
LAST_SAVE_SECONDS = 2


def start(part: str) -> None:
    Thread(target=_go_on, args=[part], name="pulse", daemon=True).start()


def finish() -> None:
    """Saves the requests counted since the last beat, unless that would hold up a stopping server."""
    with suppress(TimeoutError, Error):
        begin(traffic.unsaved.save).result(LAST_SAVE_SECONDS)


def on_worker_ready(**kwargs: Any) -> None:
    start(Part.WORKER)


def on_scheduler_started(**kwargs: Any) -> None:
    start(Part.SCHEDULER)


def _go_on(part: str) -> None:
    while True:
        try:
            trim_logs(Home.locate().logs)
        except OSError as error:
            logger.warning("The logs could not be trimmed: %s", error)
        with suppress(Error):  # the silence is the report of it
            heartbeats.beat(part)
            traffic.unsaved.save()
        connection.close()  # an idle one would cost PostgreSQL a process
        time.sleep(PAUSE_SECONDS)
