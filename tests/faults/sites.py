"""A forum with members, a mail server and a receiver of webhooks, and the means to harm it."""

import json
import os
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from tests import texts
from tests.faults.stream import Stream
from tests.forums import eventually
from tests.sandbox import new_folder
from tests.smtp import MailServer
from tests.webhooks.receivers import Receiver

SITE = str(Path(__file__).parent / "site")
MAKE_MEMBERS = f"""
import json
from forum.actions.tokens import issue_token
ada = User.objects.create_superuser("ada", email="ada@example.org", password={texts.PASSWORD!r})
bob = User.objects.create_user("bob", email="bob@example.org")
print(json.dumps({{
    "ada": issue_token(owner=ada, scopes=["read", "write", "moderate"]),
    "bob": issue_token(owner=bob, scopes=["read", "write"]),
}}))
"""


class Site(ExitStack):
    def __enter__(self):
        self.mail = self.enter_context(MailServer())
        self.receiver = self.enter_context(Receiver())
        self.poisons = new_folder()
        self.environment = {
            "UNSTUCK_EMAIL_URL": f"smtp://127.0.0.1:{self.mail.port}",
            "UNSTUCK_WEBHOOK_ALLOW": "127.0.0.1",
            "PYTHONPATH": os.pathsep.join(filter(None, [SITE, os.environ.get("PYTHONPATH")])),
            "POISONS": str(self.poisons),
        }
        return self

    def populate(self, forum, *, database):
        """`database` is the home that PostgreSQL runs in."""
        self._database = {"host": str(database.postgres_sockets), "user": "unstuck", "autocommit": True}
        made = forum.run("shell", "--verbosity=0", "--command", MAKE_MEMBERS)
        assert made.returncode == 0, made.stderr
        self.tokens = json.loads(made.stdout)
        forum.token = self.tokens["ada"]
        forum.api("webhooks/", {"url": self.receiver.url, "events": ["question.asked"]})

    def stream(self, *servers):
        return Stream(self, servers)

    def rows(self, query, *values):
        """Waits for a database that is starting."""

        def read():
            with suppress(psycopg.OperationalError), psycopg.connect(**self._database) as connection:
                return [connection.execute(query, values).fetchall()]

        return eventually(read)[0]

    @contextmanager
    def without_refreshing(self):
        """The one process that does background work could otherwise be the one to take a new post."""
        with psycopg.connect(**self._database) as connection:
            connection.execute("SELECT pg_advisory_lock(hashtext('refresh'))")
            yield

    @contextmanager
    def poisoned(self, *kinds):
        for kind in kinds:
            (self.poisons / kind).touch()
        try:
            yield
        finally:
            for kind in kinds:
                (self.poisons / kind).unlink()

    def victim(self, kind):
        """The process that the poison has caught."""
        return psutil.Process(int(eventually((self.poisons / kind).read_text)))


def family(process):
    return [process, *process.children(recursive=True)]


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@contextmanager
def frozen(*processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@contextmanager
def down(forum, *names):
    """The supervisor is frozen meanwhile, or it would bring the services back at once."""
    with frozen(psutil.Process(forum.process.pid)):
        kill([process for name in names for process in family(forum.service(name))])
        yield
