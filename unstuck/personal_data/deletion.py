from allauth.account.models import EmailAddress
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction

from forum.actions.leaving import leave_forum
from forum.models import User
from triage.models import Correction
from triage.teaching.upkeep import erase_causes_from


@transaction.atomic
def delete_account(*, user: User, erase_posts: bool) -> None:
    """The caller has checked that the person themselves asks for it. Their bots go the same way."""
    for bot in user.bots.filter(kind=User.Kind.BOT):
        delete_account(user=bot, erase_posts=erase_posts)
    leave_forum(user=user, erase_posts=erase_posts)
    if erase_posts:
        erase_causes_from(author=user)
        Correction.objects.filter(question__author=user).delete()
    user.duplicate_suggestions.all().delete()
    EmailAddress.objects.filter(user=user).delete()
    # Only a session's signed data says whose it is.
    sessions = Session.objects.iterator()
    theirs = [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
