"""Each part is killed under a stream of posts. Nothing acknowledged is lost, and all recovers unaided."""

import signal
from contextlib import contextmanager

import pytest
from redis import Redis

from forum.nudging import LONGEST_QUEUE
from tests.faults.sites import down, family, frozen, kill
from tests.faults.stream import failing_with
from tests.forums import eventually
from unstuck.stack.supervisor import is_alive

pytestmark = pytest.mark.slow

FLOOD = f"""
from triage.tasks import analyse
for _ in range({LONGEST_QUEUE + 100}):
    analyse.delay()
"""


@pytest.fixture
def redis(forum):
    with Redis(unix_socket_path=str(forum.home.redis_socket)) as client:
        yield client


@contextmanager
def mid_task(site, forum, stream):
    """Yields the worker's process that has a post in hand. That post, too, has to end well."""
    with site.poisoned("hold"):
        question = forum.ask(failing_with("poison-hold"))
        yield site.victim("hold")
    stream.recover(question)
    assert forum.report(question)["status"] == "done"
    announced = "SELECT count(*) FROM forum_event WHERE question_id = %s AND kind = 'triaged'"
    assert site.rows(announced, question) == [(1,)]


def wait_for_end(processes):
    eventually(lambda: not any(map(is_alive, processes)))


def status_of_a_new_question(forum):
    question = forum.ask(failing_with("asked during an outage"))
    assert forum.get(f"/questions/{question}/")[0] == 200
    return forum.api(f"questions/{question}/triage/")["status"]


@pytest.mark.parametrize("whom", ["child", "parent", "all"])
def test_the_worker_is_killed_in_the_middle_of_a_task(site, forum, stream, whom):
    with stream, mid_task(site, forum, stream) as child:
        parent = forum.service("The worker")
        assert child.parent() == parent
        doomed = family(child if whom == "child" else parent)
        kill({"child": [child], "parent": [parent], "all": doomed}[whom])
        wait_for_end(doomed)
    assert stream.refused == 0


def test_redis_is_stopped(forum, stream):
    with stream:
        with down(forum, "Redis"):
            stream.flow_on()
            eventually(lambda: status_of_a_new_question(forum) == "pending")
            eventually(lambda: "Scheduled work waits" in forum.output)
        stream.recover()
    assert "Message Error" not in forum.output
    assert stream.refused == 0
    assert set(stream.copies_sent()) == {1}


def test_redis_is_frozen(forum, stream):
    with stream:
        with frozen(forum.service("Redis")):
            stream.flow_on()
            # A task that the worker had in hand may still find the first.
            eventually(lambda: status_of_a_new_question(forum) == "pending")
        stream.recover()
    assert stream.refused == 0
    assert set(stream.copies_sent()) == {1}


def test_redis_is_flushed_with_tasks_in_it(forum, stream, redis):
    with stream:
        with frozen(forum.service("The worker")):
            eventually(lambda: redis.llen("celery") > 3)
            redis.flushall()
        stream.recover()
    assert stream.refused == 0
    assert set(stream.copies_sent()) == {1}


def test_the_queue_stays_short_while_no_worker_runs(forum, stream, redis):
    with stream:
        with down(forum, "The worker"):
            stream.flow_on()
            assert status_of_a_new_question(forum) == "pending"
            assert forum.run("shell", "--command", FLOOD).returncode == 0
            eventually(lambda: redis.llen("celery") == LONGEST_QUEUE)
        stream.recover()
    assert stream.refused == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["cleanly", "killed"])
def test_postgresql_is_restarted_in_the_middle_of_a_task(site, forum, stream, stop):
    with stream, mid_task(site, forum, stream):
        server = forum.service("PostgreSQL")
        before = family(server)
        server.send_signal(stop)
        wait_for_end(before)
    assert forum.service("PostgreSQL") != server


def test_the_site_says_when_postgresql_is_down(forum, stream):
    with stream:
        with down(forum, "PostgreSQL"):
            assert forum.get("/healthz")[0] == 503
            status, page = forum.get("/questions/")
            assert (status, "Try again in a moment" in page) == (503, True)
            eventually(lambda: stream.refused > 10)
        stream.recover()
    assert forum.get("/healthz")[0] == 200


def test_a_process_of_the_web_server_is_killed(forum, stream):
    with stream:
        master = forum.service("The web server")
        kill(master.children()[:1])
        stream.recover()
        eventually(lambda: sum(map(is_alive, master.children())) == 2)


def test_the_web_servers_master_is_killed_and_its_orphans_hold_the_port(forum, stream):
    with stream:
        master = forum.service("The web server")
        orphans = master.children(recursive=True)
        with frozen(*orphans):  # or they would notice, and leave by themselves
            master.kill()
            wait_for_end(orphans)
        stream.recover()
    assert forum.service("The web server") != master


def test_the_scheduler_is_killed(site, forum, stream):
    with stream:
        with down(forum, "The scheduler"):
            assert forum.report(forum.ask("Is this triaged with no scheduler?"))["status"] == "done"
            outdated = stream.written[0].question
            site.rows("UPDATE forum_post SET html_version = '0' WHERE question_id = %s RETURNING 1", outdated)
        eventually(lambda: site.rows("SELECT FROM forum_post WHERE html_version = '0'") == [])
    assert stream.refused == 0
