"""Members' connections to GitHub and the OIDC provider."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from forum.actions.ledger import lock_member
from forum.models import User


def id_prefix(provider: str) -> str:
    """Ids are stored with their server's address. At another server, the same id is someone else's."""
    return f"{settings.SIGN_IN_PROVIDERS[provider]['url']}#"


def connections_of(user: User) -> QuerySet[SocialAccount]:
    """Those that can sign them in, with the providers as they are set up now."""
    current = Q(pk=None)
    for provider in settings.SIGN_IN_PROVIDERS:
        current |= Q(provider=provider, uid__startswith=id_prefix(provider))
    connections: QuerySet[SocialAccount] = SocialAccount.objects.filter(current, user=user)
    return connections


def has_password(user: User) -> bool:
    return settings.PASSWORDS and user.has_usable_password()


def find_by_address(login: SocialLogin) -> tuple[User, str] | None:
    """The member who is signing in with a provider for the first time, if both sides verified the address.

    One who is connected to that provider already is someone else, whose old address has been given away.
    """
    emails = [address.email for address in login.email_addresses if address.verified]
    known = EmailAddress.objects.filter(email__in=emails, verified=True, user__kind=User.Kind.PERSON)
    for address in known.select_related("user").order_by("pk"):
        if not connections_of(address.user).filter(provider=login.account.provider).exists():
            return address.user, address.email
    return None


@transaction.atomic
def disconnect(*, user: User, connection_id: int) -> None:
    """Locks the member, so that two of these at once leave a way to sign in."""
    user = lock_member(user)
    if not has_password(user) and not connections_of(user).exclude(pk=connection_id).exists():
        raise ValidationError("That is your only way to sign in. Add another first.")
    connections_of(user).filter(pk=connection_id).delete()
