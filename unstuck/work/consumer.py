"""A worker's line to Redis, which it checks and mends by itself."""

import logging
import time
from contextlib import suppress
from typing import Any

from celery.worker import consumer, state
from kombu.exceptions import OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1
CHECK_SECONDS = 3


class Consumer(consumer.Consumer):
    _stalled_at: int | None = None  # how many tasks it had taken, if the last check found it stalled

    def ensure_connected(self, conn: Any) -> Any:
        """Celery's own pauses grow to half a minute, and would outlast the outage."""
        if not _connects(conn):
            logger.warning("Redis is out of reach. The worker goes on when it is back.")
            while not _connects(conn):
                state.maybe_shutdown()
                time.sleep(RETRY_SECONDS)
        return super().ensure_connected(conn)

    def register_with_event_loop(self, hub: Any) -> None:
        super().register_with_event_loop(hub)
        self._stalled_at = None
        hub.call_repeatedly(CHECK_SECONDS, self._require_progress)

    def _require_progress(self) -> None:
        """A connection whose other end vanished without a word stays open, and never delivers again."""
        taken = state.all_total_count[0]
        is_stalled = not state.reserved_requests and self._has_tasks_waiting()
        if is_stalled and self._stalled_at == taken:
            raise ConnectionError("Tasks are waiting, and this idle worker gets none.")  # so it reconnects
        self._stalled_at = taken if is_stalled else None

    def _has_tasks_waiting(self) -> bool:
        with suppress(OperationalError, RedisError), self.app.connection_for_read() as fresh:
            channel: Any = fresh.default_channel
            return bool(channel.client.llen(self.app.conf.task_default_queue))
        return False


def _connects(conn: Any) -> bool:
    try:
        conn.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True
