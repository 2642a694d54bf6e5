"""Counts a page's queries from outside: one more web server reaches PostgreSQL through a counting relay."""

import socket
import socketserver
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import Thread

from psycopg.conninfo import make_conninfo

from bench.forums import Forum, free_listener
from bench.pages import Kind
from bench.visitors import Visitor, Who

STATEMENTS = (b"Q", b"E")  # the messages of PostgreSQL's protocol that run one


class Relay(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path: str, *, host: str, port: int) -> None:
        super().__init__(path, _Conversation)
        self.host, self.port = host, port
        self.counts: dict[object, int] = {}  # of each open connection

    def reach_server(self) -> socket.socket:
        if not self.host.startswith("/"):
            return socket.create_connection((self.host, self.port))
        server = socket.socket(socket.AF_UNIX)
        server.connect(f"{self.host}/.s.PGSQL.{self.port}")
        return server


class _Conversation(socketserver.StreamRequestHandler):
    server: Relay

    def handle(self) -> None:
        with self.server.reach_server() as database, suppress(OSError):
            Thread(target=self._pass_replies, args=[database], daemon=True).start()
            head = self.rfile.read(4)  # the first message has a length and no letter
            while head:
                if len(head) == 5 and head[:1] in STATEMENTS:
                    self.server.counts[self] = self.server.counts.get(self, 0) + 1
                [length] = struct.unpack(">i", head[-4:])
                database.sendall(head + self.rfile.read(length - 4))
                head = self.rfile.read(5)
        self.server.counts.pop(self, None)

    def _pass_replies(self, database: socket.socket) -> None:
        with suppress(OSError):
            while reply := database.recv(65536):
                self.connection.sendall(reply)


def count_queries(
    forum: Forum, kinds: list[Kind], visitors: dict[Who, Visitor], *, count: int
) -> dict[str, int]:
    """The most that a request of each kind sent, with BEGIN, COMMIT and Django's check of the connection."""
    listener = free_listener()
    most = {}
    with _relay_to(forum) as (relay, address), forum.serving("web", listener, DATABASE_URL=address):
        for kind in kinds:
            visitor = replace(visitors[kind.who], listener=listener)
            counts = []
            for request in dict.fromkeys(kind.take(count)):
                before = relay.counts.copy()
                visitor.fetch(request)
                # A request keeps to one connection. The server's heartbeat has another.
                counts += [now - before.get(each, 0) for each, now in relay.counts.copy().items()]
            most[str(kind)] = max(counts, default=0)
    return most


@contextmanager
def _relay_to(forum: Forum) -> Iterator[tuple[Relay, str]]:
    with forum.connect() as database:
        host, port, user, name = (
            database.info.host,
            database.info.port,
            database.info.user,
            database.info.dbname,
        )
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,  # a socket's path must be short
        Relay(f"{folder}/.s.PGSQL.{port}", host=host, port=port) as relay,
    ):
        Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield (
                relay,
                make_conninfo(forum.database_url or "", host=folder, port=port, user=user, dbname=name),
            )
        finally:
            relay.shutdown()
