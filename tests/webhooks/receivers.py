"""A receiver of webhooks on loopback that keeps what it is given, and can be made slow or unwilling."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATH = "/services/quiet-heron-41"


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """`reply` is a status, or a function that is given the connection to write to."""

    def __init__(self, reply=204, *, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.reply = reply
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}{PATH}"
        self.received = []
        self.connections = 0
        self.closed = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    @property
    def types(self):
        return [each.json["type"] for each in self.received]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(Received(self.path, dict(self.headers), body))
        if callable(self.server.reply):
            with suppress(OSError):
                self.server.reply(self)
        else:
            self.send_response_only(self.server.reply)
            self.send_header("Location", f"{self.server.url}/moved")
            self.end_headers()

    def log_message(self, *arguments):
        pass


def hang(connection):
    connection.server.closed.wait()


def drip(connection):
    """Never slow enough for one read to time out."""
    while not connection.server.closed.wait(0.02):
        connection.wfile.write(b"H")


def flood(connection):
    while True:
        connection.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n" * 1000)


def says(reply):
    return lambda connection: connection.wfile.write(reply)
