"""A bot that points each new question to a solved thread like it. docs/webhooks.md says how to run it."""

import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import urllib3
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

API = f"{os.environ['UNSTUCK_FORUM'].rstrip('/')}/api/v1"
TOKEN = os.environ["UNSTUCK_FORUM_TOKEN"]
WEBHOOK = Webhook(os.environ["WEBHOOK_SECRET"])


class NotNow(Exception):
    """The forum should deliver this again later."""


def call(path: str, body: dict[str, str] | None = None, *, key: str = "") -> Any:
    headers = {"Authorization": f"Bearer {TOKEN}"} | ({"Idempotency-Key": key} if key else {})
    reply = urllib3.request(
        "POST" if body else "GET", f"{API}/{path}", json=body, headers=headers, timeout=30
    )
    # The thread is locked or gone; or the key was used before, when the comment had other words.
    if reply.status in (403, 404, 410, 422):
        print(f"Leaving {path}: {reply.json()['error']['message']}", flush=True)
        return None
    if reply.status >= 300:
        raise NotNow(f"{path} gave {reply.status}")
    return reply.json()


def point_to_solution(question_id: int) -> None:
    triage = call(f"questions/{question_id}/triage/?wait=10&solved=true")
    if triage is None:
        return
    if triage["status"] == "pending":
        raise NotNow("triage is not done")
    solved = [thread for thread in triage["similar"] if thread["strength"] != "weak"]
    if solved and not has_commented(question_id):
        # Not the thread's title, which a member wrote and Markdown would act on.
        text = f"This looks like a problem that was [solved before]({solved[0]['url']})."
        # The key settles two deliveries that arrive at once.
        call(f"questions/{question_id}/comments/", {"body": text}, key=f"solved-before-{question_id}")


def has_commented(question_id: int) -> bool:
    """A delivery can be resent long after its key has expired."""
    question, me = call(f"questions/{question_id}/"), call("me/")
    return question is None or any(comment["author"] == me["username"] for comment in question["comments"])


class Receiver(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self) -> None:
        self.send_response(self.receive())
        self.end_headers()

    def receive(self) -> int:
        try:
            length = min(abs(int(self.headers.get("Content-Length", 0))), 1_000_000)
            event = WEBHOOK.verify(self.rfile.read(length), dict(self.headers))
        except (WebhookVerificationError, ValueError):
            return 401
        try:
            if event["type"] == "question.asked":
                point_to_solution(event["data"]["question"]["id"])
        except (NotNow, urllib3.exceptions.HTTPError) as error:
            self.log_error("Not now: %s", error)
            return 503
        return 204


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "8100"))), Receiver).serve_forever()
