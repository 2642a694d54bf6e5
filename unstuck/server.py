"""The web server's processes and threads, and gunicorn's settings and hooks.

A hook imports what it needs itself, since Django's settings import this module.
"""

import json
import os
import socket
import struct
from functools import partial
from typing import Any

from unstuck.home import SetupError

WORKING_THREADS = 4
PATIENCE_SECONDS = 15  # that a thread waits for a client to send or take the next byte

worker_class = "unstuck.resting.RestingWorker"
keepalive = 5  # seconds, which a new connection also has to send its first byte
forwarder_headers = ""  # or a caller behind a proxy on loopback could set SCRIPT_NAME and PATH_INFO


def web_processes() -> int:
    return count("UNSTUCK_WEB_PROCESSES", 2, least=1)


def worker_processes() -> int:
    return count("UNSTUCK_WORKER_PROCESSES", 2, least=1)


def waiters() -> int:
    """How many requests may sleep in one process. Each has a thread besides the working ones."""
    return count("UNSTUCK_WAITERS", 6)


def count(variable: str, default: int, *, least: int = 0) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal():
        raise SetupError(f"{variable} must be a whole number, not {text!r}.")
    if int(text) < least:
        raise SetupError(f"{variable} must be at least {least}.")
    return int(text)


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
    from gunicorn import util
    from gunicorn.workers import gthread

    util.write_error = _write_error
    util.close_graceful = partial(util.close_graceful, timeout=0.1)  # it lingers on the thread that accepts
    gthread.DEFAULT_WORKER_DATA_TIMEOUT = 0.05  # then a silent connection waits in the poller, not a thread


def post_worker_init(_worker: object) -> None:
    from unstuck.monitoring import pulse
    from unstuck.preloading import warm_up_after_forking

    warm_up_after_forking()
    pulse.start("web")


def worker_exit(_arbiter: object, _worker: object) -> None:
    from unstuck.monitoring import pulse

    pulse.finish()


def _write_error(client: socket.socket, status: int, reason: str, message: str) -> None:
    """For a request that never reaches Django, such as one with too long an address. Its path is unknown."""
    from unstuck.api.errors import error_body

    body = json.dumps(error_body(status, message or reason))
    head = f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\nContent-Type: application/json"
    client.setblocking(False)  # as gunicorn does, so that a client which never reads holds no thread
    client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
