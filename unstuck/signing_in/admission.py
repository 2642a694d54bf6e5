"""Who may make an account. An invitation or the setup link is kept in the session until the form is sent."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from forum.actions.accounts import is_valid_setup_key
from forum.actions.inviting import open_invitations
from forum.models import Invitation

INVITATION = "invitation"
SETUP_KEY = "setup_key"


def invitation_of(request: HttpRequest) -> Invitation | None:
    invitation_id = request.session.get(INVITATION)
    return open_invitations().filter(pk=invitation_id).first() if invitation_id else None


def is_invited(request: HttpRequest) -> bool:
    return invitation_of(request) is not None or is_valid_setup_key(request.session.get(SETUP_KEY, ""))


def admits_uninvited() -> bool:
    """Without an invitation, but with the right address if the forum names domains."""
    return bool(settings.SIGN_UP_IS_OPEN or settings.SIGN_UP_DOMAINS)


def may_sign_up(request: HttpRequest) -> bool:
    return admits_uninvited() or is_invited(request)


def is_in_domains(email: str) -> bool:
    """Any is, if the forum names none. Some mail servers would pass on `me%elsewhere.org@example.org`."""
    mailbox, _, domain = email.lower().rpartition("@")
    is_routed = any(character in mailbox for character in '@%!"')
    return not settings.SIGN_UP_DOMAINS or (domain in settings.SIGN_UP_DOMAINS and not is_routed)


def require_domain(email: str) -> None:
    if not is_in_domains(email):
        raise ValidationError(f"Use an address at {' or '.join(settings.SIGN_UP_DOMAINS)}.")
