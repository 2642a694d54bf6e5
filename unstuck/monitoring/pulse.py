"""A thread in each web server, worker and scheduler, which says that it lives and does its small chores."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from django.db import Error, connection

from unstuck.home import Home
from unstuck.monitoring import heartbeats
from unstuck.monitoring.heartbeats import Part
from unstuck.monitoring.log_files import trim_logs

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 10


def start(part: str, *, chore: Callable[[], None] = lambda: None) -> None:
    Thread(target=_go_on, args=[part, chore], name="pulse", daemon=True).start()


def on_worker_ready(**kwargs: Any) -> None:
    start(Part.WORKER)


def on_scheduler_started(**kwargs: Any) -> None:
    start(Part.SCHEDULER)


def _go_on(part: str, chore: Callable[[], None]) -> None:
    while True:
        try:
            trim_logs(Home.locate().logs)
        except OSError as error:
            logger.warning("The logs could not be trimmed: %s", error)
        with suppress(Error):  # the silence is the report of it
            heartbeats.beat(part)
            chore()
        connection.close()  # an idle one would cost PostgreSQL a process
        time.sleep(PAUSE_SECONDS)
