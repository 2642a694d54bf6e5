"""One POST, to a checked address, within a fixed time.

HTTP clients time each read and not the whole, and resolve a name out of their caller's sight. So this opens
the socket itself. It uses no proxy, follows no redirect, and reads no further than the reply's status.
"""

import re
import socket
import ssl
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection
from ipaddress import ip_address
from typing import Any

from django.conf import settings

from unstuck.webhooks.destinations import Allowed, Destination

SECONDS = 15
CONNECT_SECONDS = 5  # for each address but the last, so that a dead one leaves time for the next
MOST_BYTES = 16 * 1024
# "HTTP/1.1 204 No Content", at the start or after an interim reply such as "103 Early Hints".
FINAL_STATUS = re.compile(rb"(?:\A|\n\r?\n)HTTP/1\.[01] ([2-5]\d\d)[ \r\n]")


class NoStatus(Exception):
    """Says why, in words for an admin that quote neither the address's path nor the receiver."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds


def post(destination: Destination, body: bytes, headers: Mapping[str, str]) -> int:
    """Returns the reply's status."""
    deadline = Deadline(SECONDS)
    try:
        with closing(HTTPConnection(destination.host, destination.port)) as connection:
            connection.sock = _connect(destination, deadline)
            if destination.is_secure:
                connection.default_port = 443  # which the Host header leaves out
                connection.sock.settimeout(deadline.left())
                connection.sock = tls_context().wrap_socket(connection.sock, server_hostname=destination.host)
            connection.sock.settimeout(deadline.left())
            connection.request("POST", destination.path, body, {**headers, "Connection": "close"})
            return _read_status(connection.sock, deadline)
    except TimeoutError:
        raise NoStatus(f"No reply within {SECONDS} seconds.") from None
    except socket.gaierror:
        raise NoStatus("The host's name was not found.") from None
    except ssl.SSLCertVerificationError as error:
        raise NoStatus(f"Its certificate was refused: {error.verify_message.rstrip('.')}.") from None
    except ssl.SSLError:
        raise NoStatus("No secure connection could be made. Does it serve HTTPS on this port?") from None
    except OSError as error:
        raise NoStatus(f"The connection failed: {error.strerror}.") from None


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


def _connect(destination: Destination, deadline: Deadline) -> socket.socket:
    """Connects to the very address that it checked, so a name cannot change its answer in between."""
    allowed = Allowed(settings.WEBHOOK_ALLOW)
    found = _resolve(destination, deadline)
    admitted = [each for each in found if allowed.admits(destination.host, ip_address(each[1][0]))]
    if not admitted:
        raise NoStatus(
            f"Refused: {found[0][1][0]} is not a public address. "
            "To allow it, add its host or network to UNSTUCK_WEBHOOK_ALLOW."
        )
    for family, address in admitted[:-1]:
        with suppress(OSError):
            return _open(family, address, min(CONNECT_SECONDS, deadline.left()))
    return _open(*admitted[-1], deadline.left())


def _resolve(destination: Destination, deadline: Deadline) -> list[tuple[int, Any]]:
    """Families and socket addresses. A look-up cannot be interrupted, so a slow one is left to its thread."""
    resolver = ThreadPoolExecutor(1)
    lookup = resolver.submit(socket.getaddrinfo, destination.host, destination.port, type=socket.SOCK_STREAM)
    resolver.shutdown(wait=False)
    return [(family, address) for family, *_, address in lookup.result(deadline.left())]


def _open(family: int, address: Any, seconds: float) -> socket.socket:
    opened = socket.socket(family)
    try:
        opened.settimeout(seconds)
        opened.connect(address)
    except OSError:
        opened.close()
        raise
    return opened


def _read_status(connection: socket.socket, deadline: Deadline) -> int:
    received = b""
    while len(received) < MOST_BYTES:
        connection.settimeout(deadline.left())
        more = connection.recv(MOST_BYTES - len(received))
        if not more:
            break
        received += more
        if status := FINAL_STATUS.search(received):
            return int(status[1])
    raise NoStatus("Its reply was not HTTP." if received else "It closed the connection without a reply.")
