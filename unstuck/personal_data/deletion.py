from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db import transaction

from forum.actions.leaving import leave_forum
from forum.models import User
from triage.models import Correction
from triage.teaching.upkeep import erase_causes_from
from unstuck.signing_in.sessions import end_sessions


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
    for model in (EmailAddress, SocialAccount, Authenticator):
        model.objects.filter(user=user).delete()
    user.invitations.all().delete()
    end_sessions(user)
