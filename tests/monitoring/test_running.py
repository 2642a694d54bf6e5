"""Probes, metrics, logs and the doctor on a whole forum, whose parts are frozen, stopped and damaged."""

import json
import re
import socket
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from tests import texts
from tests.forums import Forum, direct, eventually
from tests.monitoring.examining import Examination, contents_of
from tests.monitoring.scraping import BEARER, TOKEN, Scrape
from unstuck.monitoring.log_files import LARGEST_BYTES

pytestmark = pytest.mark.slow
PATIENCE = 120


@pytest.fixture(scope="module")
def started(installed_programs):
    settings = {"UNSTUCK_METRICS_TOKEN": TOKEN, "UNSTUCK_LOG_LEVEL": "info", "UNSTUCK_ACCESS_LOG": "on"}
    with Forum(UNSTUCK_MODEL="off", **settings) as forum:
        yield forum.start()


@pytest.fixture
def forum(started):
    if started.process.poll() is not None:
        started.start()
    eventually(lambda: readiness(started)[1]["status"] == "ok", PATIENCE)
    return started


def fetch(forum, path, data=None, **headers):
    try:
        with direct.open(urllib.request.Request(forum.url + path, data, headers), timeout=PATIENCE) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def readiness(forum):
    status, body = fetch(forum, "/readyz")
    return status, json.loads(body)


def scrape_once(forum):
    return Scrape(fetch(forum, "/metrics", **BEARER)[1])


def scrape(forum):
    """On a busy machine the database can miss one scrape."""
    return eventually(lambda: (now := scrape_once(forum))("database_up") and now, PATIENCE)


def run_sql(forum, statement):
    with psycopg.connect(host=str(forum.home.postgres_sockets), user="unstuck") as connection:
        connection.execute(statement)


@contextmanager
def frozen(forum, name):
    service = forum.service(name)
    service.suspend()
    try:
        yield
    finally:
        service.resume()


def test_the_doctor_finds_no_error_in_a_sound_forum(forum):
    eventually(lambda: scrape(forum)("last_seen_seconds", part="schedule") < 20, PATIENCE)

    found = Examination(forum)

    assert (found.exit_status, found.having("error")) == (0, set())
    assert found.having("warning") == {"mail", "admin", "backup"}
    assert found.having("skipped") == {"model"}
    strictly = forum.run("doctor", "--strict")
    assert (strictly.returncode, strictly.stdout.endswith(" warnings.\n")) == (1, True)


def test_a_machine_with_another_secret_key_is_told_so_and_the_forum_is_not_alarmed(forum):
    found = Examination(forum, UNSTUCK_SECRET_KEY="another key")

    assert "different secret keys" in found["processes"]
    assert "different secret keys" not in forum.output


def test_a_requests_id_follows_its_post_into_the_worker(forum):
    headers = {"Authorization": f"Bearer {forum.token}", "Content-Type": "application/json"}
    body = json.dumps({"title": "It fails", "body": texts.SHAPE_ERROR}).encode()

    def is_followed():
        """The sweep, which has no request, may get to a post first."""
        _, reply = fetch(forum, "/api/v1/questions/", body, **headers, **{"X-Request-ID": "from-the-proxy"})
        forum.report(json.loads(reply)["id"], PATIENCE)
        return re.search(r"\[from-the-proxy\]: Post \d+ has its report", forum.output)

    eventually(is_followed, PATIENCE)
    assert "[from-the-proxy]: 127.0.0.1 POST /api/v1/questions/ 201" in forum.output


def test_the_totals_of_all_processes_add_up_and_outlive_a_restart(forum):
    def totals():
        now = scrape(forum)
        return now("http_requests_total", route="/tags/", status="200"), now("triage_latency_seconds_count")

    reports = totals()[1]
    forum.report(forum.ask(texts.SHAPE_ERROR), PATIENCE)
    for _ in range(20):
        fetch(forum, "/tags/")
    eventually(lambda: totals()[0] == 20 and totals()[1] > reports, PATIENCE)
    before = totals()

    forum.stop()
    forum.start()

    assert totals()[0] == 20
    assert totals()[1] >= before[1]


def test_a_frozen_redis_and_worker_are_reported_and_the_site_stays_in_service(forum):
    with frozen(forum, "Redis"), frozen(forum, "The worker"):
        run_sql(
            forum, "UPDATE monitoring_heartbeat SET seen_at = now() - interval '1 h' WHERE part = 'worker'"
        )
        (status, reply), now, found = readiness(forum), scrape(forum), Examination(forum)

    assert (status, reply["status"]) == (200, "degraded")
    assert (reply["checks"]["redis"], reply["checks"]["worker"]) == (False, False)
    assert (now("redis_up"), now("database_up")) == (0, 1)
    assert (found.exit_status, found.having("error")) == (1, {"redis", "processes"})
    assert "No worker has been seen for 6" in found["processes"]


def test_nothing_hangs_on_a_frozen_database(forum):
    with frozen(forum, "PostgreSQL"):
        health, (status, reply), now = fetch(forum, "/healthz"), readiness(forum), scrape_once(forum)
        found = Examination(forum)

    assert (health, status, reply["checks"]["database"]) == ((503, "unavailable\n"), 503, False)
    assert (now("database_up"), now("triage_queue_length")) == (0, None)
    assert found.having("error") == {"database"}
    assert "timeout" in found["database"]


def test_the_probes_answer_while_pages_that_wait_for_the_database_hold_every_thread(forum):
    def connect():
        return sockets.enter_context(socket.create_connection(("127.0.0.1", forum.port), timeout=PATIENCE))

    def ask(client, path):
        client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
        return sockets.enter_context(client.makefile("rb"))

    with ExitStack() as sockets:
        with psycopg.connect(host=str(forum.home.postgres_sockets), user="unstuck") as connection:
            connection.execute("LOCK forum_question, django_migrations")
            pages = [ask(connect(), "/questions/") for _ in range(30)]
            silent_at_first = connect()
            time.sleep(0.2)
            probes = [
                ask(silent_at_first, "/healthz"),
                ask(connect(), "/readyz/?a"),
                ask(connect(), "/metrics"),
            ]

            assert [probe.readline().split()[1] for probe in probes] == [b"503", b"503", b"401"]

        assert {page.readline().split()[1] for page in pages} == {b"200"}


def test_the_scheduler_does_not_load_the_forum(forum):
    libraries = " ".join(each.path for each in forum.service("The scheduler").memory_maps())

    assert "psycopg" in libraries
    assert not re.search("numpy|onnx|PIL|nh3", libraries)


def test_the_servers_logs_are_cut_while_they_run(forum):
    log = forum.home.logs / "redis.log"
    with log.open("ab") as file:
        file.write(b"\n" * LARGEST_BYTES)

    eventually(lambda: log.stat().st_size < LARGEST_BYTES, PATIENCE)
    assert (forum.home.logs / "redis.log.1").stat().st_size > LARGEST_BYTES


def test_the_doctor_says_why_a_stopped_forum_would_not_start_and_touches_nothing(forum):
    forum.stop()
    configuration = forum.home.postgres / "postgresql.auto.conf"
    configuration.write_text("shared_buffers = plenty\n")
    try:
        assert forum.run("up", f"--port={forum.port}").returncode == 1
        before = contents_of(forum.folder)
        found = Examination(forum)
        assert contents_of(forum.folder) == before
    finally:
        configuration.write_text("")

    assert found.having("error") == {"database"}
    assert re.search(
        r"is not running\. Its log ends with: configuration file .* contains errors", found["database"]
    )
