"""What a session has proved, and ending all of a member's."""

import time

from allauth.account.authentication import get_authentication_records
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.http import HttpRequest

from forum.models import User


def has_just_authenticated(request: HttpRequest) -> bool:
    """allauth would not count signing in itself, which is all that a member with no password can do."""
    since = time.time() - settings.ACCOUNT_REAUTHENTICATION_TIMEOUT
    return any(step["at"] > since for step in get_authentication_records(request, request.user))


def end_sessions(user: User, *, but: str | None = None) -> None:
    # Only a session's signed data says whose it is.
    sessions = Session.objects.exclude(pk=but).iterator()
    theirs = [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
