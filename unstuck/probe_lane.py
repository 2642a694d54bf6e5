"""Threads kept for the probes, which must answer while pages that wait for the database hold all others."""

import selectors
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial

from gunicorn.workers.gthread import TConn, ThreadWorker

THREADS = 4
PROBES = (b"GET /healthz", b"GET /readyz", b"GET /metrics", b"HEAD /healthz", b"HEAD /readyz")


class ProbeLaneWorker(ThreadWorker):  # type: ignore[misc]
    @cached_property
    def lane(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(THREADS)

    def enqueue_req(self, conn: TConn) -> None:
        """Looks at a request only if it would have to queue."""
        in_hand = self.nr_conns - len(self.keepalived_conns) - len(self.pending_conns)  # with this one
        start = _peek(conn) if in_hand > self.cfg.threads else b""
        if start is None and self.alive and not (conn.initialized or conn.data_ready):
            self._wait_for_first_bytes(conn)
        elif start and _is_probe(start):
            done = partial(self.method_queue.defer, self.finish_request, conn)
            self.lane.submit(self.handle, conn).add_done_callback(done)
        else:
            super().enqueue_req(conn)

    def _wait_for_first_bytes(self, conn: TConn) -> None:
        """As gunicorn does with a silent connection. It comes back to `enqueue_req`."""
        conn.set_timeout()
        self.pending_conns.append(conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, partial(self.on_pending_socket_readable, conn))


def _peek(conn: TConn) -> bytes | None:
    """None if nothing has come yet."""
    try:
        return bytes(conn.sock.recv(32, socket.MSG_PEEK | socket.MSG_DONTWAIT))
    except BlockingIOError:
        return None
    except OSError:
        return b""


def _is_probe(start: bytes) -> bool:
    """The whole path counts: any other would be a page, and could hold the lane."""
    return start.partition(b" HTTP/")[0].partition(b"?")[0].removesuffix(b"/") in PROBES
