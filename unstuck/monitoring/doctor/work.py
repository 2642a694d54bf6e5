"""Checks of what the database says about the forum's work."""

import math

from django.conf import settings
from django.db import connection

from forum.models import User
from unstuck import reencrypting, secret_keys
from unstuck.monitoring import backlogs, heartbeats
from unstuck.monitoring.doctor.findings import Findings, counted, error, ok, span, warning
from unstuck.monitoring.doctor.loading import STAND_IN_KEY
from unstuck.monitoring.heartbeats import SILENCE_SECONDS, Part
from unstuck.webhooks.log import with_health
from unstuck.webhooks.models import Webhook

LATE_POST_SECONDS = 60
LATE_BACKGROUND_SECONDS = 86400
LATE_MAIL_SECONDS = 600
SHOWN = 3
PROCESSES = {Part.WEB: "web server", Part.WORKER: "worker", Part.SCHEDULER: "scheduler"}
SEE_LOG = "The reason is in logs/unstuck.log in the worker's home."


def check_processes() -> Findings:
    if settings.SECRET_KEY != STAND_IN_KEY and secret_keys.others_are_in_use(connection):
        yield error(secret_keys.PROBLEM, secret_keys.REMEDY)
    seen = heartbeats.sightings()
    silent = [part for part in PROCESSES if not seen[part].is_recent]
    for part in silent:
        ago = seen[part].seconds_ago
        when = "yet" if ago == math.inf else f"for {span(ago)}"
        advice = f"Start `unstuck {part}`, or restart it if it is frozen. `unstuck up` runs all the parts."
        yield error(f"No {PROCESSES[part]} has been seen {when}.", advice)
    if silent:
        return
    had_time = min(seen[Part.WORKER].seconds_back, seen[Part.SCHEDULER].seconds_back) > SILENCE_SECONDS
    if had_time and not seen[Part.SCHEDULE].is_recent:
        advice = "See that both have the same REDIS_URL, and that Redis answers. Then restart the worker."
        yield error("The scheduler and a worker run, but scheduled tasks are not being done.", advice)
    else:
        yield ok("A web server, a worker and the scheduler run.")


def check_triage() -> Findings:
    urgent, background = backlogs.triage(urgent=True), backlogs.triage(urgent=False)
    advice = "See that a worker runs. If it is busy, raise UNSTUCK_WORKER_PROCESSES or add a worker."
    if urgent.oldest_seconds > LATE_POST_SECONDS:
        yield error(f"Triage is behind by {_describe(urgent, 'new post')}.", advice)
    elif background.oldest_seconds > LATE_BACKGROUND_SECONDS:
        yield warning(f"Triage is behind by {_describe(background, 'older post')}.", advice)
    else:
        yield ok(f"Waiting: {counted(urgent.size, 'new post')}, and {background.size:,} in the background.")

    if failed := backlogs.failed_reports().count():
        newest = backlogs.failed_reports().order_by("-pk").values_list("post__question", flat=True)[:SHOWN]
        pages = " ".join(f"/questions/{question}/" for question in dict.fromkeys(newest))
        advice = f"{SEE_LOG} Retry on the thread's page, or all with `unstuck rebuild`."
        yield warning(f"Triage has failed on {counted(failed, 'post')}. The newest: {pages}", advice)


def check_outbox() -> Findings:
    queues = {"event": backlogs.errands(), "mail": backlogs.mail()}
    late = {noun: queue for noun, queue in queues.items() if queue.oldest_seconds > LATE_MAIL_SECONDS}
    for noun, queue in late.items():
        advice = SEE_LOG if queue.retrying else "See that a worker and the scheduler run."
        yield warning(f"Notifications are behind by {_describe(queue, noun)}.", advice)
    if not late:
        yield ok("No notification is late.")


def check_webhooks() -> Findings:
    webhooks = with_health(Webhook.objects.exclude(state=Webhook.State.PAUSED).order_by("pk"))
    problems = []
    for webhook, attempt, waiting in webhooks:
        page = webhook.get_absolute_url()
        if webhook.state == Webhook.State.DISABLED:
            problems.append(
                warning(f"“{webhook}” was turned off by its receiver.", f"Mend or delete it at {page}")
            )
        elif attempt and not attempt.succeeded:
            why = attempt.problem.rstrip(".") or f"status {attempt.status}"
            message = f"“{webhook}” is failing, with {waiting:,} waiting: {why}."
            problems.append(warning(message, f"Mend its receiver or its address, and resend, at {page}"))
    yield from problems or [ok(f"{len(webhooks)} active, and none is failing.")]


def check_secrets() -> Findings:
    if lost := reencrypting.describe_lost_secrets():
        yield error(lost, reencrypting.REMEDY)
    else:
        yield ok("The secret key opens every second factor and webhook secret.")


def check_admin() -> Findings:
    admins = User.objects.filter(role=User.Role.ADMIN)
    if count := admins.filter(is_active=True).count():
        yield ok(f"The forum has {counted(count, 'admin')}.")
    elif admins.exists():
        yield warning("No admin can sign in.", "Run `unstuck createsuperuser`.")
    else:
        yield warning("The forum has no admin.", "Run `unstuck setup`, and open the link that it prints.")


def _describe(queue: backlogs.Backlog, noun: str) -> str:
    return f"{counted(queue.size, noun)}, of which the oldest has waited {span(queue.oldest_seconds)}"
