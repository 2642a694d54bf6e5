"""What the probes answer. test_running.py freezes real servers under them."""

import gc

import psutil
import pytest
from django.contrib.staticfiles.storage import staticfiles_storage
from django.test import Client

from tests.monitoring.scraping import BEARER, TOKEN, Scrape
from unstuck.monitoring import readiness

pytestmark = pytest.mark.django_db


def test_a_forum_without_a_worker_is_ready_and_says_what_it_lacks(client):
    reply = client.get("/readyz", headers={"Host": "10.1.2.3"})

    assert (reply.status_code, reply["Cache-Control"]) == (200, "no-store")
    assert reply.json() == {
        "status": "degraded",
        "checks": dict.fromkeys(["database", "migrations", "static", "redis"], True)
        | dict.fromkeys(["worker", "scheduler"], False),
    }


def test_a_release_whose_migration_is_not_applied_cannot_serve(client, monkeypatch):
    newer = readiness.known_migrations() | {"forum.9999_next"}
    monkeypatch.setattr(readiness, "known_migrations", lambda: newer)

    assert client.get("/healthz").status_code == 503
    reply = client.get("/readyz")
    assert (reply.status_code, reply.json()["checks"]["migrations"]) == (503, False)


def test_an_older_release_stays_in_service_during_an_upgrade(client, monkeypatch):
    older = readiness.known_migrations() - {"monitoring.0001_initial"}
    monkeypatch.setattr(readiness, "known_migrations", lambda: older)

    assert client.get("/readyz").status_code == 200


def test_a_server_that_lacks_a_static_file_cannot_serve(client, monkeypatch):
    monkeypatch.setitem(staticfiles_storage.hashed_files, "lost.css", "lost.0123456789ab.css")

    assert client.get("/healthz").status_code == 503
    assert client.get("/readyz").json()["checks"]["static"] is False


def test_asking_redis_leaves_no_descriptor_to_the_garbage_collector():
    readiness.ping_redis()
    gc.disable()
    try:
        before = psutil.Process().num_fds()
        for _ in range(20):
            readiness.ping_redis()
        assert psutil.Process().num_fds() < before + 10
    finally:
        gc.enable()


def test_a_private_forum_gives_details_only_for_the_token(settings):
    settings.PRIVATE, settings.METRICS_TOKEN = True, TOKEN

    assert Client().get("/healthz").text == "ok\n"
    assert Client().get("/readyz").json() == {"status": "degraded"}
    assert Client().get("/readyz", headers=BEARER).json()["checks"]["database"]


@pytest.mark.parametrize("authorization", ["", "Bearer ", f"Bearer {TOKEN}"])
def test_the_metrics_do_not_exist_until_a_token_is_set(client, authorization):
    assert client.get("/metrics", headers={"Authorization": authorization}).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"X-Forwarded-For": "127.0.0.1", "X-Real-IP": "127.0.0.1", "Forwarded": "for=127.0.0.1"},
        {"Authorization": f"Bearer {TOKEN[:-1]}"},
        {"Authorization": f"Basic {TOKEN}"},
        {"Authorization": "Bearer é"},
    ],
)
def test_nothing_but_the_token_opens_the_metrics(settings, headers):
    settings.METRICS_TOKEN = TOKEN

    reply = Client().get("/metrics", headers=headers)

    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


def test_the_token_opens_the_metrics(settings):
    settings.METRICS_TOKEN = TOKEN

    scrape = Scrape(Client().get("/metrics", headers=BEARER).text)

    assert (scrape("database_up"), scrape("redis_up")) == (1, 1)
