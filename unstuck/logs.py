"""What goes to the log: no secrets, and the mail of a forum that has no mail server."""

import logging
from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from pastes.secrets import redact

mail_logger = logging.getLogger("unstuck.mail")


class RedactingFormatter(logging.Formatter):
    """Requested paths and exception messages can both quote what someone sent."""

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record)).text


class LogMailBackend(BaseEmailBackend):
    """Writes the text unencoded: Django's console backend would break long links across lines."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            # A notification quotes a post, and offers the log a version that does not.
            text = getattr(message, "for_log", f"{message.subject}\n\n{message.body}")
            mail_logger.info("Mail to %s: %s\n", ", ".join(message.to), text)
        return len(email_messages)
