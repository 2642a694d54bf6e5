"""The network between a forum and its Redis, on loopback."""

import select
import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False

    def __init__(self, socket_path):
        super().__init__(("127.0.0.1", 0), Line)
        self.socket_path = str(socket_path)
        self.port = self.server_address[1]
        self.era = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def forget_connections(self):
        """As when Redis's machine is replaced: they stay open and fall silent, and new ones work."""
        self.era += 1


class Line(socketserver.BaseRequestHandler):
    def handle(self):
        era = self.server.era
        with suppress(OSError):
            with socket.socket(socket.AF_UNIX) as redis:
                redis.connect(self.server.socket_path)
                while self.server.era == era:
                    for sender in select.select([self.request, redis], [], [], 0.1)[0]:
                        if not (data := sender.recv(65536)):
                            return
                        if self.server.era == era:
                            (redis if sender is self.request else self.request).sendall(data)
            while self.request.recv(65536):
                pass
