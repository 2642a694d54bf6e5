import math
import re
from datetime import timedelta

import pytest
import yaml
from django.db import OperationalError, connection
from django.db.models.functions import Now

from forum import tasks
from forum.models import Errand, Event, Notification
from tests.monitoring.scraping import Scrape
from tests.sandbox import CHECKOUT
from triage import analysis
from triage.models import Report
from unstuck.monitoring import heartbeats, metrics, tallies, traffic
from unstuck.monitoring.models import Heartbeat
from unstuck.webhooks.models import Delivery, Topic, Webhook

pytestmark = pytest.mark.django_db
HOUR = timedelta(hours=1)


def scrape():
    return Scrape(metrics.exposition(metrics.read_stored(), redis_is_up=True).decode())


def hours(seconds):
    return round(seconds / 3600)


@pytest.fixture
def unsaved(monkeypatch):
    monkeypatch.setattr(traffic, "unsaved", tallies.Batch())
    return traffic.unsaved


def test_each_triage_queue_has_a_length_and_the_age_of_its_oldest(ask):
    _, old, imported = (ask().opening for _ in range(3))
    Report.objects.filter(post=old).update(requested_at=Now() - 2 * HOUR, due_at=Now() + HOUR)  # claimed
    Report.objects.filter(post=imported).update(requested_at=Now() - 5 * HOUR, is_urgent=False)

    now = scrape()

    assert [now("triage_queue_length", queue=queue) for queue in ("urgent", "background")] == [2, 1]
    assert hours(now("triage_queue_age_seconds", queue="urgent")) == 2
    assert hours(now("triage_queue_age_seconds", queue="background")) == 5


def test_asking_again_restarts_a_posts_wait(question):
    Report.objects.update(status="done", requested_at=Now() - 9 * HOUR)

    analysis.mark_pending(question.opening.pk)

    assert hours(scrape()("triage_queue_age_seconds")) == 0


def test_a_stored_report_is_timed_in_the_engine_and_from_its_posting(
    question, work, django_capture_on_commit_callbacks
):
    Report.objects.update(requested_at=Now() - HOUR)
    with django_capture_on_commit_callbacks(execute=True):
        work()

    now = scrape()

    assert (now("triage_queue_length"), now("triage_queue_age_seconds")) == (0, 0)
    assert now("triage_engine_seconds_count", queue="urgent") == 1
    assert 0 < now("triage_engine_seconds_sum") < 3600 < now("triage_latency_seconds_sum")
    assert [now("triage_latency_seconds_bucket", le=bound) for bound in ("300.0", "+Inf")] == [0, 1]
    assert (now("triage_failed_attempts_total"), now("triage_failures_total")) == (0, 0)


@pytest.mark.parametrize(("lost", "failures"), [(1, 0), (analysis.MOST_ATTEMPTS, 1)])
def test_attempts_that_lost_their_worker_are_counted(
    question, work, django_capture_on_commit_callbacks, lost, failures
):
    Report.objects.update(attempts=lost)
    with django_capture_on_commit_callbacks(execute=True):
        work()

    now = scrape()

    assert now("triage_failed_attempts_total", queue="urgent") == lost
    assert now("triage_failures_total", queue="urgent") == now("triage_failed_reports") == failures


def test_events_and_then_mail_wait_in_the_outbox(answer):
    assert scrape()("outbox_length", queue="events") == Errand.objects.count() > 0

    tasks.notify()
    assert (scrape()("outbox_length", queue="mail"), scrape()("outbox_retrying", queue="mail")) == (1, 0)

    Notification.objects.update(mail_attempts=2)
    Event.objects.update(created_at=Now() - 3 * HOUR)
    now = scrape()
    assert (now("outbox_retrying", queue="mail"), hours(now("outbox_age_seconds", queue="mail"))) == (1, 3)


def test_deliveries_that_a_pause_holds_are_no_backlog():
    active, paused = (Webhook.objects.create(events=[], state=state) for state in ("active", "paused"))
    for webhook, state, tries in [(active, "pending", 3), (active, "failed", 11), (paused, "pending", 0)]:
        Delivery.objects.create(webhook=webhook, topic=Topic.ASKED, state=state, tries=tries)

    now = scrape()

    assert now("outbox_length", queue="webhooks") == now("outbox_retrying", queue="webhooks") == 1
    assert now("webhook_failed_deliveries") == 1
    assert [now("webhooks", state=state) for state in Webhook.State.values] == [1, 1, 0]


def test_a_part_that_was_never_seen_is_infinitely_late():
    heartbeats.beat("worker")
    Heartbeat.objects.update(seen_at=Now() - HOUR)

    assert hours(scrape()("last_seen_seconds", part="worker")) == 1
    assert scrape()("last_seen_seconds", part="scheduler") == math.inf


def test_requests_are_counted_by_route_and_never_by_the_callers_text(client, unsaved):
    for path in ("/questions/", "/questions/?page=1", "/nothing-1", "/nothing-2", "/static/x", "/healthz"):
        client.get(path)
    client.generic("BREW", "/nothing-3")
    unsaved.save()

    series = [each for each in scrape().samples if each.name == "unstuck_http_requests_total"]

    assert {
        (each.labels["route"], each.labels["method"], each.labels["status"]): each.value for each in series
    } == {
        ("/questions/", "GET", "200"): 2,
        ("none", "GET", "404"): 2,
        ("none", "other", "404"): 1,
        ("static", "GET", "404"): 1,
    }
    assert scrape()("http_request_duration_seconds_count", route="/questions/") == 2


def test_batches_add_up_and_a_bound_belongs_to_its_own_bucket():
    for values in ([0.01, 0.011], [0.01, 99]):
        batch = tallies.Batch()
        for value in values:
            batch.observe(traffic.DURATION, value, "/")
        batch.save()
        batch.save()

    now, name = scrape(), "http_request_duration_seconds"

    assert [now(f"{name}_bucket", le=bound) for bound in ("0.01", "0.025", "10.0", "+Inf")] == [2, 3, 3, 4]
    assert now(f"{name}_sum") == pytest.approx(99.031)


def test_counts_that_could_not_be_saved_are_saved_later(unsaved):
    def refuse(*arguments):
        raise OperationalError

    unsaved.count(traffic.REQUESTS, "/", "GET", "503")
    with connection.execute_wrapper(refuse), pytest.raises(OperationalError):
        unsaved.save()
    unsaved.save()

    assert scrape()("http_requests_total", status="503") == 1


def test_the_guide_lists_every_metric_and_its_alerts_name_no_other(client, unsaved):
    client.get("/questions/")
    unsaved.save()
    guide = (CHECKOUT / "docs/monitoring.md").read_text()
    rules = yaml.safe_load(re.search(r"```yaml\n(groups:.*?)```", guide, re.DOTALL)[1])["groups"][0]["rules"]
    names = {sample.name for sample in scrape().samples}

    assert {name for rule in rules for name in re.findall(r"unstuck_\w+", rule["expr"])} <= names
    assert {re.sub("_(bucket|sum|count)$", "", name) for name in names} <= set(re.findall(r"`(\w+)`", guide))
