"""Which account has an address."""

from allauth.account.internal.flows.email_verification import send_verification_email_to_address
from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from forum.models import User
from unstuck.personal_data.deletion import delete_account


def change_address(request: HttpRequest, *, user: User, email: str) -> None:
    """Where addresses are verified, the old one stays until the code that is mailed has been typed."""
    if settings.VERIFY_EMAIL:
        send_verification_email_to_address(request, EmailAddress(user=user, email=email))
        return
    with transaction.atomic():
        EmailAddress.objects.filter(user=user).delete()
        EmailAddress.objects.create(user=user, email=email).set_as_primary()


@transaction.atomic
def drop_unfinished_sign_up(email: str) -> None:
    """Anyone can type an address and never its code. That must not keep out the address's owner."""
    if not settings.VERIFY_EMAIL or not email:
        return
    holders = User.objects.filter(email__iexact=email, kind=User.Kind.PERSON, role=User.Role.MEMBER)
    unused = holders.filter(is_active=True, last_login=None, posts=None, tokens=None)
    for user in unused.exclude(emailaddress__verified=True):
        delete_account(user=user, erase_posts=False)
