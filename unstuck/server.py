"""The web server's threads, and gunicorn's hooks."""

import json
import os
import socket

from unstuck.home import SetupError

WORKING_THREADS = 4


def waiters() -> int:
    """How many requests may sleep in one process. Each has a thread besides the working ones."""
    return count("UNSTUCK_WAITERS", 6)


def count(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal():
        raise SetupError(f"{variable} must be a whole number, not {text!r}.")
    return int(text)


def post_fork(_arbiter: object, _worker: object) -> None:
    from gunicorn import util  # which no other process needs

    util.write_error = _write_error  # gunicorn has no setting for the look of its own failures


def _write_error(client: socket.socket, status: int, reason: str, message: str) -> None:
    """For a request that never reaches Django, such as one with too long an address. Its path is unknown."""
    from unstuck.api.errors import error_body  # needs Django, which is loaded after this module

    body = json.dumps(error_body(status, message or reason))
    head = f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\nContent-Type: application/json"
    client.setblocking(False)  # as gunicorn does, so that a client which never reads holds no thread
    client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
