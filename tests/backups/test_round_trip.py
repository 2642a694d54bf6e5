"""A forum that is backed up while in use comes back whole in an empty home."""

import itertools
import subprocess
import threading
from contextlib import contextmanager

import psycopg
import pytest
import requests

from tests import images, texts
from tests.backups.comparing import contents, private_database, uploads
from tests.forums import Forum, eventually
from unstuck.stack.borrowing import borrow_database

pytestmark = pytest.mark.slow


class Poster(threading.Thread):
    """Posts questions with images, and removes every other image a moment later."""

    def __init__(self, forum):
        super().__init__()
        self.api, self.session = f"{forum.url}/api/v1", requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {forum.token}"
        self.uploads = forum.home.uploads
        self.images, self.questions, self.stopping = {}, [], threading.Event()

    def send(self, method, path, **options):
        reply = self.session.request(method, f"{self.api}/{path}", timeout=60, **options)
        reply.raise_for_status()
        return reply

    def run(self):
        names = []
        for number in itertools.count():
            picture = images.saved(images.screenshot((40 + number, 40)))
            upload = self.send("POST", "uploads/", files={"image": ("screen.png", picture)}).json()
            names.append(upload["name"])
            self.images[names[-1]] = (self.uploads / names[-1]).read_bytes()
            post = {"title": f"Failure {number}", "body": f"{texts.SHAPE_ERROR}\n\n{upload['markdown']}"}
            self.questions.append(self.send("POST", "questions/", json=post).json()["id"])
            if number % 2:
                self.send("DELETE", f"uploads/{names[-2]}/")
            if self.stopping.wait(0.05):
                return

    def wait_for(self, more):
        enough = len(self.questions) + more
        eventually(lambda: len(self.questions) >= enough or not self.is_alive(), seconds=120)
        assert self.is_alive()


@contextmanager
def posting(forum):
    poster = Poster(forum)
    poster.start()
    try:
        yield poster
    finally:
        poster.stopping.set()
        poster.join()


def sign_up(forum):
    browser = requests.Session()
    browser.trust_env = False
    browser.get(f"{forum.url}/accounts/signup/", timeout=60)
    form = {"username": "early-bird", "email": "bird@example.org", "password1": texts.PASSWORD}
    form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    browser.post(f"{forum.url}/accounts/signup/", form, timeout=60).raise_for_status()
    return browser


def test_a_backup_under_a_stream_of_posts_and_uploads_restores_into_an_empty_home(clients):
    # pg_dump tells which snapshot it was given, and waits while the test reads that and the forum moves on.
    paused = clients(
        pg_dump='for each; do case $each in --snapshot=*) ln -s "${each#*=}" "$here/snapshot";; esac; done\n'
        'while [ -L "$here/snapshot" ]; do sleep 0.1; done'
    )
    with Forum() as old, Forum() as new:
        file, database = old.folder / "backup.zip", private_database(old.home)
        browser = sign_up(old.start("--demo"))
        with posting(old) as poster:
            poster.wait_for(4)
            acknowledged, early = list(poster.questions), old.api("changes/?limit=1")["cursor"]
            environment = old.environment | {"UNSTUCK_PROGRAMS": str(paused)}
            with subprocess.Popen([*old.command, "backup", file], env=environment) as backup:
                try:
                    eventually(lambda: (paused / "snapshot").is_symlink() or backup.poll(), seconds=120)
                    expected = contents(database, snapshot=str((paused / "snapshot").readlink()))
                    poster.wait_for(4)
                    poster.send("DELETE", f"uploads/{list(poster.images)[1]}/")
                finally:
                    (paused / "snapshot").unlink(missing_ok=True)
        late = old.api("changes/?cursor=now")["cursor"]
        assert (backup.returncode, file.stat().st_mode & 0o777) == (0, 0o600)
        assert "Stop the forum before restoring" in old.run("restore", "--replace", file).stderr
        assert old.get("/questions/")[0] == 200
        old.stop()

        restored = new.run("restore", file)

        assert restored.returncode == 0, restored.stderr
        with borrow_database(new.home, "test"), psycopg.connect(private_database(new.home)) as connection:
            assert contents(private_database(new.home)) == expected
            named = connection.execute("SELECT name FROM forum_upload WHERE removed_at IS NULL").fetchall()
        assert uploads(new.home) == {name: poster.images[name] for [name] in named}
        assert list(poster.images)[1] in uploads(new.home).keys() - uploads(old.home).keys()
        assert new.home.secret_key() == old.home.secret_key()

        new.start().token = old.token
        assert "early-bird" in browser.get(f"{new.url}/questions/", timeout=60).text
        assert {new.report(question, seconds=120)["status"] for question in acknowledged} == {"done"}
        asked = new.ask(texts.SHAPE_ERROR, title="After the restore")

        def asked_after(cursor):
            page = new.api(f"changes/?cursor={cursor}&limit=100&kind=asked")
            later = asked_after(page["cursor"]) if page["has_more"] else []
            return [change["question"] for change in page["results"]] + later

        assert set(asked_after(early)) >= {*acknowledged[1:], asked}
        assert asked in asked_after(late)  # a reader who had got past the backup misses nothing new
        assert not new.home.backups.exists()
