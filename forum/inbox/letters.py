"""Writes a notification's mail, from the post as it is at that moment."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.http import Http404
from django.template.loader import render_to_string
from django.urls import reverse

from forum.inbox.follows import hearing_members
from forum.inbox.wording import sentence_for
from forum.models import Notification, User
from pastes.repairing.characters import COLOUR_CODES

Kind = Notification.Kind
SIGNING_PURPOSE = "unsubscribe"
MOST_LINES = 40
MOST_CHARACTERS = 2000
KEPT_UNPRINTED = "\t\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # code, emoji and Persian need them


class Letter(EmailMessage):
    # All that a log may keep of it. A secret in a post or title could never be purged from there.
    for_log = ""


def write_letter(notification: Notification) -> Letter:
    post, host = notification.post, urlsplit(settings.SITE_URL).hostname
    key = signing.Signer(salt=SIGNING_PURPOSE, sep=".").sign(f"{notification.user_id}.{notification.kind}")
    unsubscribe_url = settings.SITE_URL + reverse("unsubscribe", args=[key])
    context = {
        "sentence": _printable(sentence_for(notification)),
        "title": _printable(post.question.title),
        "excerpt": _excerpt(notification),
        "url": settings.SITE_URL + post.get_absolute_url(),
        "kind": Kind(notification.kind).label,
        "unsubscribe_url": unsubscribe_url,
        "settings_url": settings.SITE_URL + reverse("notification_settings"),
    }
    thread = f"<thread-{post.question.thread_id}@{host}>"
    lead = "A thread like yours was solved: " if notification.kind == Kind.SOLVED else ""
    letter = Letter(
        subject=_one_line(f"[{settings.SITE_NAME}] {lead}{post.question.title}"),
        body=render_to_string("mail/notification.txt", context),
        to=[notification.user.email],
        headers={
            # The same on every attempt, so that a mailbox can drop a repeat.
            "Message-ID": f"<notification-{notification.pk}@{host}>",
            "In-Reply-To": thread,
            "References": thread,
            "List-Id": f"<{notification.kind}.{host}>",
            "List-Unsubscribe": f"<{unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
        },
    )
    plain_url = settings.SITE_URL + reverse("question", args=[post.question_id])
    letter.for_log = f"Notification ({notification.kind})\n\n{plain_url}\nUnsubscribe: {unsubscribe_url}"
    return letter


def access_subscription(key: str) -> tuple[User, Notification.Kind]:
    """Whose mail, of which kind, an unsubscribe link stops. It lasts as long as old mail does."""
    try:
        user_id, kind = signing.Signer(salt=SIGNING_PURPOSE, sep=".").unsign(key).split(".")
        return hearing_members().get(pk=user_id), Kind(kind)
    except (signing.BadSignature, User.DoesNotExist):
        raise Http404("This unsubscribe link is not valid.") from None


def _excerpt(notification: Notification) -> list[str]:
    """Nobody needs their own words back, and a solution makes sense only beside its question."""
    post = notification.post
    if post.author_id == notification.user_id or notification.kind == Kind.SOLVED:
        return []
    lines = [_printable(line) for line in COLOUR_CODES.sub("", post.body[:MOST_CHARACTERS]).splitlines()]
    is_cut = len(post.body) > MOST_CHARACTERS or len(lines) > MOST_LINES
    return [*lines[:MOST_LINES], "[…]"] if is_cut else lines


def _one_line(text: str) -> str:
    """Fit for a header. A mail reader would decode whatever follows `=?`."""
    return " ".join(_printable(text).split()).replace("=?", "= ?")


def _printable(text: str) -> str:
    """One line, with nothing that steers a terminal or turns the text around."""
    return "".join(each if each.isprintable() or each in KEPT_UNPRINTED else " " for each in text)
