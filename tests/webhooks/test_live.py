"""Webhooks in a whole forum, with the real worker and the example bot."""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

import pytest
import urllib3
from standardwebhooks.webhooks import Webhook

from tests import texts
from tests.forums import Forum, eventually, free_port
from tests.sandbox import CHECKOUT
from tests.smtp import MailServer
from tests.webhooks.receivers import PATH, Receiver, drip, hang

pytestmark = pytest.mark.slow

RENAMED = {"title": "Its address changes with its title"}
MAKE_ADMIN = """
from forum.actions.tokens import issue_token
from forum.models import User
admin = User.objects.create_superuser("admin", email="admin@example.org")
print(issue_token(owner=admin, scopes=["read", "write", "moderate"]))
"""


@pytest.fixture(scope="module")
def mail_server():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="module")
def running(installed_programs, mail_server):
    mail = f"smtp://127.0.0.1:{mail_server.port}"
    with Forum(UNSTUCK_WEBHOOK_ALLOW="127.0.0.1", UNSTUCK_EMAIL_URL=mail) as forum:
        forum.start()
        made = forum.run("shell", "--verbosity=0", "--command", MAKE_ADMIN)
        assert made.returncode == 0, made.stderr
        forum.token = made.stdout.strip()
        yield forum


@pytest.fixture
def forum(running):
    """Pauses a test's webhooks before their ports can go to anything else."""
    yield running
    for webhook in running.api("webhooks/")["results"]:
        running.api(f"webhooks/{webhook['id']}/pause/", {})


def add_webhook(forum, url):
    return forum.api("webhooks/", {"url": url, "events": ["question.asked"], "tags": ["pytorch"]})


def log_of(forum, webhook):
    return forum.api(f"webhooks/{webhook['id']}/deliveries/")["results"]


def ask_and_solve(forum, **shape):
    question_id = forum.ask(texts.shape_error(**shape), title="The linear layer fails")
    answer = forum.api(f"questions/{question_id}/answers/", {"body": "Change the layer's size."})
    forum.api(f"answers/{answer['id']}/accept/", {})
    forum.report(question_id)
    return forum.api(f"questions/{question_id}/")


@contextmanager
def example_bot(forum, port, secret):
    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    token = forum.run("token", "pointer").stdout.strip()
    given = {"UNSTUCK_FORUM": f"{forum.url}/", "UNSTUCK_FORUM_TOKEN": token}
    given |= {"WEBHOOK_SECRET": secret, "PORT": str(port)}
    with subprocess.Popen([sys.executable, CHECKOUT / "examples" / "bot.py"], env=os.environ | given) as bot:
        try:
            eventually(is_listening)
            yield token
        finally:
            bot.terminate()


def test_the_example_bot_comments_with_the_solved_thread_once(forum):
    def comments(question_id):
        return [(each["author"], each["body"]) for each in forum.api(f"questions/{question_id}/")["comments"]]

    def statuses():
        return [attempt["status"] for delivery in log_of(forum, webhook) for attempt in delivery["attempts"]]

    def send_by_hand(question_id, secret):
        body, now = (
            f'{{"type": "question.asked", "data": {{"question": {{"id": {question_id}}}}}}}',
            time.time(),
        )
        signature = Webhook(secret).sign("msg_1", datetime.fromtimestamp(now, UTC), body)
        headers = {"webhook-id": "msg_1", "webhook-timestamp": str(int(now)), "webhook-signature": signature}
        return urllib3.request("POST", url, body=body, headers=headers, timeout=30).status

    solved, port = ask_and_solve(forum), free_port()
    unheard_of = forum.ask(texts.shape_error(got=64))
    url = f"http://127.0.0.1:{port}/"
    webhook = add_webhook(forum, url)
    with example_bot(forum, port, webhook["secret"]) as token:
        question_id = forum.ask(texts.shape_error(got=128, folder="/opt/work"))
        eventually(statuses)
        [(author, text)] = comments(question_id)
        assert author == "pointer"
        assert f"({solved['url']})" in text

        forum.api(f"webhooks/deliveries/{log_of(forum, webhook)[0]['id']}/resend/", {})
        eventually(lambda: len(statuses()) == 2)
        assert statuses() == [204, 204]
        assert comments(question_id) == [(author, text)]

        # A forged delivery does nothing, where genuine ones that arrive together give one comment.
        assert send_by_hand(unheard_of, "whsec_" + "A" * 32) == 401
        assert urllib3.request("POST", url, body="{}").status == 401
        assert comments(unheard_of) == []
        with ThreadPoolExecutor() as pool:
            assert list(pool.map(send_by_hand, [unheard_of] * 3, [webhook["secret"]] * 3)) == [204] * 3
        assert len(comments(unheard_of)) == 1

        # Its comment is deleted, and would now have other words: the key still stops a second one.
        [comment] = forum.api(f"questions/{unheard_of}/")["comments"]
        as_bot, as_admin = ({"Authorization": f"Bearer {each}"} for each in (token, forum.token))
        api = f"{forum.url}/api/v1"
        assert urllib3.request("DELETE", f"{api}/comments/{comment['id']}/", headers=as_bot).status < 300
        renamed = urllib3.request("PATCH", f"{api}/questions/{solved['id']}/", json=RENAMED, headers=as_admin)
        assert renamed.json()["url"] != solved["url"]
        assert send_by_hand(unheard_of, webhook["secret"]) == 204
        assert [each["id"] for each in forum.api(f"questions/{unheard_of}/")["comments"]] in (
            [],
            [comment["id"]],
        )


def test_hanging_receivers_and_a_silent_mail_server_delay_neither_triage_nor_others(forum, mail_server):
    with ExitStack() as stack:
        *stuck, healthy = [stack.enter_context(Receiver(reply)) for reply in (hang, hang, drip, drip, 204)]
        webhooks = [add_webhook(forum, receiver.url) for receiver in [*stuck, healthy]]
        first = forum.ask(texts.SHAPE_ERROR)
        eventually(lambda: all(receiver.received for receiver in [*stuck, healthy]))
        mail_server.awake.clear()
        stack.callback(mail_server.awake.set)
        connections = mail_server.connections
        helper = {"Authorization": f"Bearer {forum.run('token', 'helper').stdout.strip()}"}
        answers = f"{forum.url}/api/v1/questions/{first}/answers/"
        urllib3.request("POST", answers, json={"body": "This is mailed to the asker."}, headers=helper)
        eventually(lambda: mail_server.connections > connections)

        waits = []
        for number in range(3):
            start = time.monotonic()
            assert forum.report(forum.ask(texts.shape_error(got=number + 1)))["status"] == "done"
            waits.append(time.monotonic() - start)
        eventually(lambda: len(healthy.received) == 4)

        assert max(waits) < 8  # a held process would be held for 10 seconds by mail, and 15 by a receiver
        for webhook in webhooks[:-1]:
            attempts = eventually(lambda webhook=webhook: log_of(forum, webhook)[-1]["attempts"])
            assert attempts[0]["problem"] == "No reply within 15 seconds."
            assert 15_000 <= attempts[0]["milliseconds"] < 30_000
        assert PATH not in forum.output


def test_a_delivery_outlives_a_worker_that_is_killed_while_sending_it(forum):
    with Receiver(hang) as receiver:
        webhook = add_webhook(forum, receiver.url)
        forum.ask(texts.SHAPE_ERROR)
        eventually(lambda: receiver.received)
        receiver.reply = 204

        forum.service("The worker").kill()

        eventually(lambda: log_of(forum, webhook)[0]["state"] == "delivered", seconds=90)
        first, second = receiver.received
        assert first.headers["webhook-id"] == second.headers["webhook-id"]
