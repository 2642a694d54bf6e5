"""What goes to the log: no secrets, no forged lines, and the mail of a forum that has no mail server."""

import logging
import re
from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from pastes.secrets import redact
from unstuck.monitoring.request_ids import current_id

mail_logger = logging.getLogger("unstuck.mail")

LONGEST_ENTRY = 30_000
# Whoever holds such a link can use it:  /setup/KEY/  /unsubscribe/KEY/  /accounts/password/reset/key/KEY/
_KEY_IN_LINK = re.compile(r"(/(?:setup|unsubscribe|invitations?|reset/key|confirm-email)/+)[^/\s]+")
_UNUSUAL = re.compile(r"[^\t\n -~]")


class RedactingFormatter(logging.Formatter):
    """Requested paths and exception messages can both quote what someone sent.

    Only an entry's first line starts at the margin, so no text can pass for another entry.
    """

    def format(self, record: logging.LogRecord) -> str:
        record.request_id = current_id() or "-"
        text = redact(super().format(record)).text
        if record.name != mail_logger.name:  # with no mail server, the log is how its links are delivered
            text = _KEY_IN_LINK.sub(r"\1…", text)
        if len(text) > LONGEST_ENTRY:
            text = f"{text[: LONGEST_ENTRY // 2]}\n…\n{text[-LONGEST_ENTRY // 2 :]}"
        return _UNUSUAL.sub(_spell_out_control, text).rstrip().replace("\n", "\n    ")


def _spell_out_control(match: re.Match[str]) -> str:
    return match[0] if match[0].isprintable() else ascii(match[0])[1:-1]


class LogMailBackend(BaseEmailBackend):
    """Writes the text unencoded: Django's console backend would break long links across lines."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            # A notification quotes a post, and offers the log a version that does not.
            text = getattr(message, "for_log", f"{message.subject}\n\n{message.body}")
            mail_logger.info("Mail to %s: %s", ", ".join(message.to), text)
        return len(email_messages)
