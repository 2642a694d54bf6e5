"""A mail server on loopback that keeps what it is given, and can be made slow or unwilling."""

import socketserver
import threading
from email import message_from_bytes, policy


class MailServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Conversation)
        self.port = self.server_address[1]
        self.received = []
        self.refusals = {}  # an address, and the reply that it gets
        self.connections = 0
        self.awake = threading.Event()
        self.awake.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.awake.set()
        self.shutdown()
        self.server_close()


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        self.server.awake.wait()
        self.say("220 ready")
        for line in self.rfile:
            command = line.decode().strip()
            verb = command[:4].upper()
            if verb == "RCPT":
                self.say(self.server.refusals.get(command.partition("<")[2].rstrip(">"), "250 ok"))
            elif verb == "DATA":
                self.say("354 go on")
                data = b"".join(line.removeprefix(b".") for line in iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(message_from_bytes(data, policy=policy.default))
                self.say("250 ok")
            else:
                self.say("221 bye" if verb == "QUIT" else "250 ok")

    def say(self, reply):
        self.wfile.write(f"{reply}\r\n".encode())
