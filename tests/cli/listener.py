"""An HTTP server on loopback that says what a test tells it to, also what no real forum would."""

import json
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "path headers data")
MATCH = {
    "url": "http://forum.test/questions/7/",
    "title": "Linear layer gets 512 features",
    "solved": True,
    "strength": "strong",
    "reasons": ["same error"],
    "answer_opening": "Flatten it first.",
}


class Listener(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()
        self.replies = {
            "me/": (200, {"username": "ada", "can_write": True}),
            "triage/": (200, {"similar": [MATCH, MATCH | {"title": "Far off", "strength": "weak"}]}),
            "questions/": (201, {"url": "http://forum.test/questions/8/"}),
            "search/": (200, {"results": [{"thread": MATCH, "tags": ["torch"], "line": None}], "next": None}),
        }
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def sent_to(self, path):
        return [request for request in self.requests if request.path == path]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        path = self.path.removeprefix("/api/v1/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Request(path, self.headers, json.loads(body or "null")))
        if self.server.replies[path] == "silence":
            self.server.closing.wait()
            return
        status, reply = self.server.replies[path]
        self.send_response(status)
        if 300 <= status < 400:
            self.send_header("Location", reply)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST  # noqa: N815

    def log_message(self, *arguments):
        pass
