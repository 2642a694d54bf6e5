"""gunicorn's settings and hooks. It reads them before Django is set up, so a hook imports what needs that."""

import json
import socket
import struct
from functools import partial
from typing import Any

from gunicorn import util
from gunicorn.workers import gthread

from unstuck.probe_lane import ProbeLaneWorker
from unstuck.resting import RestingWorker

PATIENCE_SECONDS = 15  # that a thread waits for a client to send or take the next byte

worker_class = "unstuck.server.Worker"
keepalive = 5  # seconds, which a new connection also has to send its first byte
forwarder_headers = ""  # or a caller behind a proxy on loopback could set SCRIPT_NAME and PATH_INFO


class Worker(RestingWorker, ProbeLaneWorker):
    pass


def when_ready(arbiter: Any) -> None:
    from unstuck.preloading import load_before_forking, load_templates

    # gunicorn itself would wait for ever. Connections inherit these from the socket that accepts them.
    for listener in arbiter.LISTENERS:
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", PATIENCE_SECONDS, 0))
    load_templates()
    load_before_forking()


def post_fork(_arbiter: object, _worker: object) -> None:
    """gunicorn has a setting for none of these."""
    util.write_error = _write_error
    util.close_graceful = partial(util.close_graceful, timeout=0.1)  # it lingers on the thread that accepts
    gthread.DEFAULT_WORKER_DATA_TIMEOUT = 0.05  # then a silent connection waits in the poller, not a thread


def post_worker_init(_worker: object) -> None:
    from unstuck.monitoring import pulse, traffic
    from unstuck.preloading import warm_up_after_forking

    warm_up_after_forking()
    pulse.start("web", chore=traffic.unsaved.save)


def worker_exit(_arbiter: object, _worker: object) -> None:
    from unstuck.monitoring import traffic

    traffic.save_before_stopping()


def _write_error(client: socket.socket, status: int, reason: str, message: str) -> None:
    """For a request that never reaches Django, such as one with too long an address. Its path is unknown."""
    from unstuck.api.errors import error_body

    body = json.dumps(error_body(status, message or reason))
    head = f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\nContent-Type: application/json"
    client.setblocking(False)  # as gunicorn does, so that a client which never reads holds no thread
    client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
