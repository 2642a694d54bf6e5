"""Sends the mail that is due. One process does so at a time, so a slow server ties up no other."""

import logging
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet
from django.utils import timezone

from forum.errands import pause_after, turn
from forum.inbox.letters import write_letter
from forum.inbox.reading import standing
from forum.inbox.telling import MAILABLE
from forum.models import Notification, User

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 32  # about a day


def due_mail() -> QuerySet[Notification]:
    return Notification.objects.filter(mail_due_at__lte=timezone.now()).order_by("mail_due_at")


def send_due_mail() -> None:
    with turn("mail") as may_go_on:
        if not (may_go_on() and due_mail().exists()):
            return
        server = mail.get_connection()
        try:
            server.open()
        except OSError as error:
            logger.warning("The mail server is out of reach, so mail waits: %s", error)
            _put_off(due_mail())
            return
        try:
            with server:
                # At least one, even if connecting took the whole turn.
                while _send_next(server) and may_go_on():
                    pass
        except OSError as error:
            logger.warning("The mail server broke off, so mail waits: %s", error)


def _send_next(server: BaseEmailBackend) -> bool:
    """Returns whether there was any to send."""
    next_id = due_mail().values_list("pk", flat=True).first()
    if next_id is None:
        return False
    this_one = Notification.objects.filter(pk=next_id)
    _put_off(this_one)  # first, so that a failure of any kind leaves it to be tried later
    wanted = standing().filter(pk=next_id, user__in=User.objects.filter(MAILABLE))
    notification = wanted.select_related("user", "event__actor", "post__question", "other").first()
    if notification is None or _is_settled_by_sending(notification, server):
        this_one.update(mail_due_at=None)
    return True


def _is_settled_by_sending(notification: Notification, server: BaseEmailBackend) -> bool:
    try:
        server.send_messages([write_letter(notification)])
    except SMTPRecipientsRefused as refusal:
        logger.warning("The mail server refused the address of %s: %s", notification.user.username, refusal)
        return all(code >= 500 for code, _ in refusal.recipients.values())
    except (SMTPResponseException, ValueError) as error:
        logger.warning("Mail to %s was not taken: %s", notification.user.username, error)
        return False
    return True


def _put_off(notifications: QuerySet[Notification]) -> None:
    """Counts an attempt, and sets the time of the next one."""
    waiting = notifications.filter(mail_due_at__isnull=False)
    # The most tried first, or a row would be met again under its new count.
    for attempts in sorted(set(waiting.values_list("mail_attempts", flat=True)), reverse=True):
        is_last = attempts + 1 >= MOST_ATTEMPTS
        due_at = None if is_last else timezone.now() + pause_after(attempts)
        count = waiting.filter(mail_attempts=attempts).update(mail_attempts=attempts + 1, mail_due_at=due_at)
        if is_last:
            logger.error("%s notifications have had their last attempt at mail", count)
