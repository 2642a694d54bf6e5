"""The doctor's checks one by one. test_doctor.py and test_running.py run the command on broken forums."""

import os
import re
import shutil
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.functions import Now

from forum import tasks
from forum.models import Event, Notification
from tests.forums import free_port
from tests.sandbox import CHECKOUT
from tests.smtp import MailServer
from triage.models import Report
from unstuck.home import Home
from unstuck.monitoring import heartbeats
from unstuck.monitoring.doctor import configuration, loading, machine, servers, work
from unstuck.monitoring.models import Heartbeat
from unstuck.webhooks.models import Attempt, Delivery, Webhook

DAY = timedelta(days=1)


def said(findings):
    return "\n".join(f"{each.status}: {each.message} {each.remedy}".strip() for each in findings)


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path)
    home.create()
    home.secret_key()
    return home


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "ok: https://forum.example.org is for others"),
        ({"PROXIES": 0}, "Set UNSTUCK_PROXIES"),
        ({"SITE_URL": "http://forum.example.org"}, "unencrypted"),
        ({"SITE_URL": "http://127.0.0.1:8000"}, "Set UNSTUCK_URL"),
        ({"ALLOWED_HOSTS": ["*"]}, "any host name"),
        ({"DEBUG": True}, "error: Debug pages"),
        ({"RATE_LIMITS": False}, "Unset UNSTUCK_RATE_LIMITS"),
    ],
)
def test_a_public_forum_is_told_which_setting_does_not_fit(settings, changes, expected):
    fitting = {"SITE_URL": "https://forum.example.org", "ALLOWED_HOSTS": ["forum.example.org"], "PROXIES": 1}
    for name, value in (fitting | {"RATE_LIMITS": True} | changes).items():
        setattr(settings, name, value)

    (finding,) = configuration.check_exposure()

    assert expected in said([finding])


def test_no_documented_variable_is_taken_for_a_misspelt_one(monkeypatch):
    documented = re.findall(r"`(UNSTUCK_\w+)`", (CHECKOUT / "docs/settings.md").read_text())
    for name in [*documented, "UNSTUCK_PRIVAT"]:
        monkeypatch.setenv(name, "on")

    assert [finding.remedy for finding in loading.check_spelling()] == ["Did you mean UNSTUCK_PRIVATE?"]


def test_a_forum_on_loopback_may_debug_without_limits(settings):
    settings.DEBUG, settings.ALLOWED_HOSTS = True, ["localhost", "127.0.0.1", "[::1]"]

    assert said(configuration.check_exposure()).endswith("is for this machine alone.")


def test_static_files_of_another_release_are_found(db):
    home = Home.locate()
    assert said(configuration.check_static_files(home)).startswith("ok")
    copy = next(file for file in home.static.rglob("*.css") if len(file.suffixes) == 1)
    current = copy.read_bytes()
    copy.write_text("older")
    try:
        assert "another release" in said(configuration.check_static_files(home))
    finally:
        copy.write_bytes(current)


@pytest.mark.parametrize(("free", "status"), [(10**8, "error"), (10**9, "warning"), (10**10, "ok")])
def test_a_disk_is_judged_by_its_room(home, monkeypatch, free, status):
    usage = shutil.disk_usage(home.path)._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)

    assert [finding.status for finding in machine.check_disk(home)] == [status]


def test_a_folder_or_key_that_is_open_to_all_gets_its_chmod(home):
    assert said(machine.check_home(home)) == f"ok: {home.path}"
    home.postgres.mkdir()
    home.postgres.chmod(0o755)
    home.secret_key_file.chmod(0o644)
    home.uploads.mkdir()
    home.uploads.chmod(0o755)

    assert [(each.status, each.remedy) for each in machine.check_home(home)] == [
        ("error", f"chmod 700 {home.postgres}"),
        ("warning", f"chmod go-rwx {home.secret_key_file}"),
        ("warning", f"chmod go-rwx {home.uploads}"),
    ]


def test_programs_that_cannot_open_the_data_are_found(home, installed_programs, monkeypatch):
    own = home.path / "own"
    own.mkdir()
    monkeypatch.setenv("UNSTUCK_PROGRAMS", str(own))
    assert "not installed" in said(machine.check_programs(home))

    (own / "bin").symlink_to(installed_programs / "bin")
    home.postgres.mkdir()
    (home.postgres / "PG_VERSION").write_text("12\n")

    assert said(machine.check_programs(home)).startswith("error: The data is of PostgreSQL 12")


def test_a_backup_is_missing_then_fresh_then_old(home):
    assert said(machine.check_backup(home)).startswith("warning: No backup")
    home.remember_backup()
    assert said(machine.check_backup(home)).startswith("ok")
    then = time.time() - 9.5 * DAY.total_seconds()
    os.utime(home.path / "last-backup", (then, then))
    assert said(machine.check_backup(home)).startswith("warning: The last was made 9 days ago")


def test_the_mail_server_is_tried_and_sent_nothing(settings, monkeypatch):
    monkeypatch.setenv("UNSTUCK_EMAIL_URL", "smtp://127.0.0.1")
    settings.EMAIL_BACKEND, settings.EMAIL_HOST = "django.core.mail.backends.smtp.EmailBackend", "127.0.0.1"
    with MailServer() as server:
        settings.EMAIL_PORT = server.port
        assert said(servers.check_mail()).startswith("ok")
        assert (server.connections, server.received) == (1, [])
        settings.EMAIL_USE_TLS = True
        assert "STARTTLS" in said(servers.check_mail())

    settings.EMAIL_PORT = free_port()
    assert "refused" in said(servers.check_mail())


def test_a_database_that_was_stopped_in_good_order_has_no_complaint_quoted(home):
    home.postgres.mkdir()
    (home.logs / "postgres.log").write_text(
        "LOG:  database system is ready to accept connections\n"
        "FATAL:  terminating connection due to administrator command\n"
        "FATAL:  the database system is shutting down\n"
    )

    [finding] = servers.check_database(home)

    assert finding.message.strip() == "The forum's PostgreSQL is not running."


def test_pending_and_unknown_migrations_are_told_apart(db):
    recorder = MigrationRecorder(connection)
    recorder.migration_qs.filter(app="monitoring").delete()
    assert "`unstuck prepare`" in said(servers.check_migrations())

    recorder.record_applied("forum", "9999_next")
    assert "A newer release has migrated the database (forum.9999_next)" in said(servers.check_migrations())


def test_live_parts_that_do_no_scheduled_task_are_found_once_they_have_had_time(db):
    for part in work.PROCESSES:
        heartbeats.beat(part)
    assert said(work.check_processes()).startswith("ok")

    Heartbeat.objects.update(back_at=Now() - DAY)
    heartbeats.beat("worker")
    assert "the same REDIS_URL" in said(work.check_processes())

    Heartbeat.objects.filter(part="worker").update(seen_at=Now() - 3 * DAY)
    assert said(work.check_processes()).startswith("error: No worker has been seen for 3 days.")
    heartbeats.beat("worker")
    assert said(work.check_processes()).startswith("ok")


def test_late_and_failed_triage_is_found(ask):
    late, failed = ask(), ask()
    Report.objects.filter(post=late.opening).update(requested_at=Now() - 2 * DAY)
    Report.objects.filter(post=failed.opening).update(status="failed")

    behind, failures = work.check_triage()

    assert "error: Triage is behind by 1 new post, of which the oldest has waited 2 days" in said([behind])
    assert f"failed on 1 post. The newest: /questions/{failed.pk}/" in said([failures])


def test_mail_that_keeps_failing_is_found(answer):
    tasks.notify()
    Event.objects.update(created_at=Now() - DAY)
    Notification.objects.update(mail_attempts=5)

    assert "behind by 1 mail, of which the oldest has waited 24 hours. The reason" in said(
        work.check_outbox()
    )


def test_a_failing_webhook_is_named_without_its_secret_address(db):
    webhook = Webhook.objects.create(url="https://chat.example.org/hooks/s3cret", events=[])
    delivery = Delivery.objects.create(webhook=webhook)
    Attempt.objects.create(delivery=delivery, status=502, started_at=Now(), milliseconds=1)
    assert "“chat.example.org” is failing, with 1 waiting: status 502." in said(work.check_webhooks())

    Attempt.objects.create(delivery=delivery, status=204, started_at=Now(), milliseconds=1)
    assert said(work.check_webhooks()).startswith("ok")

    Webhook.objects.update(state="disabled")
    assert "turned off by its receiver" in said(work.check_webhooks())


def test_a_forum_needs_an_admin_who_can_sign_in(admin):
    assert said(work.check_admin()) == "ok: The forum has 1 admin."
    admin.is_active = False
    admin.save()
    assert "createsuperuser" in said(work.check_admin())
