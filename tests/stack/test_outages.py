"""Posting works while a part is down, and triage catches up unaided."""

import time
from contextlib import contextmanager

import psutil
import pytest

from tests import texts
from tests.forums import Forum, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def forum(installed_programs):
    with Forum() as forum:
        forum.start()
        forum.report(forum.ask("Is everything up?"))
        yield forum


@contextmanager
def frozen(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


@contextmanager
def down(forum, name):
    """The supervisor is frozen meanwhile, or it would bring the service back at once."""
    with frozen(psutil.Process(forum.process.pid)):
        service = forum.service(name)
        for process in [service, *service.children(recursive=True)]:
            process.kill()
        yield


def ask_promptly(forum):
    started = time.monotonic()
    question = forum.ask(texts.SHAPE_ERROR)
    assert time.monotonic() - started < 3
    assert forum.get(f"/questions/{question}/")[0] == 200
    assert forum.api(f"questions/{question}/triage/")["status"] == "pending"
    return question


@pytest.mark.parametrize("name", ["Redis", "The worker"])
def test_a_question_asked_while_a_part_is_dead_is_triaged_afterwards(forum, name):
    with down(forum, name):
        questions = [ask_promptly(forum), ask_promptly(forum)]

    assert [forum.report(each, seconds=60)["status"] for each in questions] == ["done", "done"]


def test_a_frozen_redis_does_not_hold_up_posting(forum):
    with frozen(forum.service("Redis")):
        questions = [ask_promptly(forum), ask_promptly(forum)]

    assert [forum.report(each, seconds=60)["status"] for each in questions] == ["done", "done"]


def test_the_site_says_when_postgresql_is_down_and_recovers(forum):
    with down(forum, "PostgreSQL"):
        assert forum.get("/healthz")[0] == 503
        status, page = forum.get("/questions/")
        assert (status, "Try again in a moment" in page) == (503, True)

    eventually(lambda: forum.get("/healthz")[0] == 200)
    assert forum.report(forum.ask(texts.SHAPE_ERROR), seconds=60)["status"] == "done"


def test_the_running_worker_redoes_outdated_posts_by_itself(forum):
    question = forum.ask("**bold**")
    forum.report(question)
    outdate = (
        "Post.objects.update(body_html='stale', html_version='0'); Report.objects.update(engine_version='0')"
    )
    assert forum.run("shell", "--command", outdate).returncode == 0

    eventually(lambda: "<strong>" in forum.api(f"questions/{question}/")["body_html"], seconds=60)
    count = "print(Report.objects.filter(engine_version='0').count())"
    assert forum.run("shell", "--verbosity=0", "--command", count).stdout == "0\n"
