"""A web process that gives way to a fresh one when the forum falls quiet."""

import time

from gunicorn.workers.gthread import ThreadWorker

LOOK_SECONDS = 20
QUIET_REQUESTS = 12  # between two looks. Health checks never stop.


class RestingWorker(ThreadWorker):  # type: ignore[misc]
    """Use leaves it with a grown heap, an engine and a database connection for each thread.

    Ending is the one way to give all of that back, and its replacement is only a fork away.
    """

    _looked_at = 0.0
    _served_by_then = 0
    _has_been_busy = False

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        """gunicorn's loop calls this at least once a second, and takes no connection once `alive` is off."""
        super().wait_for_and_dispatch_events(timeout)
        if time.monotonic() - self._looked_at < LOOK_SECONDS:
            return
        if self.nr - self._served_by_then > QUIET_REQUESTS:
            self._has_been_busy = True
        elif self._has_been_busy and not self.nr_conns:
            self.alive = False
        self._looked_at, self._served_by_then = time.monotonic(), self.nr
