"""Who needs a second factor, and whether a session has shown it. Codes and their checking are allauth's."""

from allauth.account.authentication import AUTHENTICATION_METHODS_SESSION_KEY, get_authentication_records
from allauth.account.internal.flows.login import record_authentication
from allauth.mfa.base.forms import AuthenticateForm, BaseAuthenticateForm, ReauthenticateForm
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

from forum.actions.ledger import record
from forum.models import Event, User
from forum.pace import DAY
from forum.throttling import Rate, throttle
from unstuck.signing_in.sessions import end_sessions

# allauth's 5 in 5 minutes alone would let whoever has the password guess a code within months.
CODES = Rate("second-factor codes", 30, DAY, "a day")


class CountedCode(BaseAuthenticateForm):  # type: ignore[misc]
    def clean_code(self) -> str:
        throttle(f"member {self.user.pk}", CODES)
        return str(super().clean_code())


class CodeForm(CountedCode, AuthenticateForm):  # type: ignore[misc]
    pass


class CodeAgainForm(CountedCode, ReauthenticateForm):  # type: ignore[misc]
    pass


def needs_second_factor(user: User) -> bool:
    return settings.MFA == "everyone" or (settings.MFA == "moderators" and user.role >= User.Role.MODERATOR)


def has_second_factor(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists())


def has_shown_second_factor(request: HttpRequest) -> bool:
    """Costs no query. It goes by the session, so that no way of signing in can pass it by."""
    return any(step["method"] == "mfa" for step in get_authentication_records(request, request.user))


def note_second_factor(request: HttpRequest) -> None:
    """Setting one up shows it too."""
    record_authentication(request, request.user, "mfa")


def forget_second_factor(request: HttpRequest, user: User) -> None:
    """No session goes on counting as having shown a factor that is gone."""
    end_sessions(user, but=request.session.session_key)
    steps = get_authentication_records(request, user)
    request.session[AUTHENTICATION_METHODS_SESSION_KEY] = [step for step in steps if step["method"] != "mfa"]


@transaction.atomic
def reset_second_factor(*, member: User) -> None:
    """For the operator. Their sessions end too, since one may be on the device that was lost."""
    deleted, _ = Authenticator.objects.filter(user=member).delete()
    if not deleted:
        raise ValidationError(f"{member.username} has no second factor.")
    end_sessions(member)
    record(Event.Kind.MFA_RESET, actor=None, user=member.pk)
