"""Celery tasks. Each may be lost or run twice without harm."""

from celery import shared_task
from django.core.management import call_command

from forum.actions.uploading import clear_unposted_uploads
from forum.changes import end_of_feed
from forum.errands import run_errands
from forum.inbox.events import act_on
from forum.inbox.mailing import due_mail, send_due_mail
from forum.nudging import nudge
from forum.receipts import clear_expired_receipts
from forum.throttling import clear_empty_buckets

MAIL_SECONDS = 90  # a server can outlast every socket timeout by answering a byte at a time


@shared_task
def notify() -> None:
    run_errands(notify, act_on)
    if due_mail().exists():
        nudge(send_mail)


@shared_task(soft_time_limit=MAIL_SECONDS, time_limit=MAIL_SECONDS + 15)
def send_mail() -> None:
    send_due_mail()


@shared_task
def clear_sessions() -> None:
    """Expired sessions can hold the drafts of people who never signed in."""
    call_command("clearsessions")


@shared_task
def clear_uploads() -> None:
    clear_unposted_uploads()


@shared_task
def clear_traffic() -> None:
    clear_expired_receipts()
    clear_empty_buckets()


@shared_task
def place_changes() -> None:
    """Readers of the feed do this too. It keeps the first one from meeting years of events."""
    end_of_feed()
