"""Notifications through the real worker, to a real mail server."""

import pytest

from tests import texts
from tests.forums import Forum, direct, eventually
from tests.smtp import MailServer

pytestmark = pytest.mark.slow

ASK_AS_ADA = """
from forum.actions.posting import ask_question
from forum.models import User
ada = User.objects.create_user("ada", email="ada@example.org")
print(ask_question(author=ada, title="Mine fails", body={body!r}).pk)
"""


def test_mail_waits_for_a_silent_server_without_delaying_triage(installed_programs):
    with MailServer() as server, Forum(UNSTUCK_EMAIL_URL=f"smtp://127.0.0.1:{server.port}") as forum:
        forum.start()
        asked = forum.run("shell", "-v0", "-c", ASK_AS_ADA.format(body=texts.SHAPE_ERROR))
        hers = int(asked.stdout)
        forum.report(hers)

        server.awake.clear()
        forum.api(f"questions/{hers}/answers/", {"body": "Try a smaller layer."})
        eventually(lambda: server.connections)
        like_hers = forum.ask(texts.shape_error(got=64))
        assert forum.report(like_hers)["status"] == "done"
        assert "mail waits" not in forum.output, "its process is still stuck on the server"
        assert server.received == []

        server.awake.set()
        solution = forum.api(f"questions/{like_hers}/answers/", {"body": "Flatten first."})
        forum.api(f"answers/{solution['id']}/accept/", {})
        eventually(lambda: len(server.received) == 2)
        assert [letter["Subject"] for letter in server.received] == [
            "[Unstuck] Mine fails",
            "[Unstuck] A thread like yours was solved: It fails",
        ]

        link = server.received[0]["List-Unsubscribe"].strip("<> ")
        with direct.open(link, b"List-Unsubscribe=One-Click", timeout=30) as reply:
            assert "You are unsubscribed" in reply.read().decode()
