import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.editing import delete_post
from forum.actions.ledger import record
from forum.models import Event
from forum.waking import sleep_until, wake
from tests.forums import eventually
from tests.racing import elsewhere, other_connections
from triage import analysis
from triage.models import Report
from unstuck.api import waiting

pytestmark = pytest.mark.django_db(transaction=True)


def start_waiting(client, route, **query):
    """Returns once the request is asleep."""
    before = len(waiting._waiters)
    reply = elsewhere(client.get, f"/api/v1/{route}", {"wait": 20, **query})
    eventually(lambda: len(waiting._waiters) > before and not other_connections("state = 'active'"))
    return reply


def test_a_waiting_request_is_answered_when_triage_ends(api, question, work):
    reply = start_waiting(api(), f"questions/{question.pk}/triage/")

    work()

    assert reply.result(5).json()["status"] == "done"


def test_a_waiting_request_is_answered_when_triage_is_given_up(api, question, work):
    reply = start_waiting(api(), f"questions/{question.pk}/triage/")
    Report.objects.update(attempts=analysis.MOST_ATTEMPTS)

    work()

    assert reply.result(5).json()["status"] == "failed"


def test_a_question_that_is_deleted_during_the_wait_is_not_shown(api, question, work):
    reply = start_waiting(api(), f"questions/{question.pk}/triage/")

    delete_post(actor=question.author, post=question.opening)
    work()

    assert reply.result(5).status_code == 404


def test_a_wait_ends_at_the_longest_allowed_and_never_polls(api, question, monkeypatch):
    monkeypatch.setattr(waiting, "LONGEST_WAIT", 0.4)
    start = time.monotonic()

    with CaptureQueriesContext(connection) as queries:
        reply = api().get(f"/api/v1/questions/{question.pk}/triage/?wait=600")

    assert reply.json()["status"] == "pending"
    assert 0.4 <= time.monotonic() - start < 300
    assert sum(query["sql"].startswith('SELECT 1 AS "a" FROM "triage_report"') for query in queries) == 2
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT pg_listening_channels()").fetchall() == []


def test_a_wake_up_between_looking_and_sleeping_is_not_lost():
    looks = []

    def is_ready():
        looks.append(time.monotonic())
        elsewhere(wake, "news").result(5)
        Event.objects.exists()  # the notification arrives with this query's reply
        return len(looks) == 2

    sleep_until(is_ready, channel="news", seconds=10)

    assert looks[1] - looks[0] < 5


def test_the_feed_sleeps_through_other_kinds_until_its_own(api):
    reply = start_waiting(api(), "changes/", kind="imported")

    record(Event.Kind.TAG_EDITED, actor=None)
    record(Event.Kind.IMPORTED, actor=None, threads=1)

    assert [change["kind"] for change in reply.result(5).json()["results"]] == ["imported"]


def test_waiters_are_bounded_and_no_account_takes_every_place(api, asker, helper, settings):
    settings.WAITERS = 2
    replies = [start_waiting(api(asker), "changes/")]
    same_account = api(asker).get("/api/v1/changes/?wait=5")
    replies.append(start_waiting(api(helper), "changes/"))
    when_full = api().get("/api/v1/changes/?wait=5")

    assert [(each.status_code, each["Retry-After"]) for each in (same_account, when_full)] == [(429, "2")] * 2
    assert api().get("/api/v1/changes/").status_code == 200
    record(Event.Kind.TAG_EDITED, actor=None)
    assert [reply.result(5).status_code for reply in replies] == [200, 200]
    assert waiting._waiters == []
