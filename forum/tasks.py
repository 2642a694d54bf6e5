"""Celery tasks. Each may be lost or run twice without harm."""

from celery import shared_task
from django.core.management import call_command

from forum.actions.uploading import clear_unposted_uploads
from forum.errands import run_errands
from forum.inbox.events import act_on
from forum.inbox.mailing import due_mail, send_due_mail
from forum.nudging import nudge

MAIL_SECONDS = 90  # a server can outlast every socket timeout by answering a byte at a time


@shared_task
def notify() -> None:
    """Also runs every few seconds, to find the events whose nudge was lost and the mail that came due."""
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
