"""A web process that lets go of its threads when the forum falls quiet."""

import time
from concurrent.futures import ThreadPoolExecutor

from gunicorn.workers.gthread import ThreadWorker

LOOK_SECONDS = 10
QUIET_REQUESTS = 5  # between two looks. Health checks never stop.


class RestingWorker(ThreadWorker):  # type: ignore[misc]
    """A thread keeps its database connection, and each connection is a process of PostgreSQL's."""

    tpool: ThreadPoolExecutor
    _looked_at = 0.0
    _served_by_then = 0
    _threads = 0

    def get_thread_pool(self) -> ThreadPoolExecutor:
        self._threads = 0
        return ThreadPoolExecutor(self.cfg.threads, initializer=self._count_thread)

    def notify(self) -> None:
        """gunicorn calls this at least once a second, on the thread that hands out requests."""
        super().notify()
        if time.monotonic() - self._looked_at >= LOOK_SECONDS:
            if self.nr - self._served_by_then <= QUIET_REQUESTS:
                self._rest()
            self._looked_at, self._served_by_then = time.monotonic(), self.nr

    def _rest(self) -> None:
        from unstuck.memory import release_spare_memory  # needs Django, which is loaded after this module

        release_spare_memory()  # which also closes the connections of the threads that ended last time
        if self._threads > 1:
            self.tpool.shutdown(wait=False)  # a request under way is still served
            self.tpool = self.get_thread_pool()

    def _count_thread(self) -> None:
        self._threads += 1
