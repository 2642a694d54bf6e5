from allauth.account.internal.flows.email_verification import send_verification_email_to_address
from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from forum.models import User


def change_address(request: HttpRequest, *, user: User, email: str) -> None:
    """Where addresses are verified, the old one stays until the code that is mailed has been typed."""
    if settings.VERIFY_EMAIL:
        send_verification_email_to_address(request, EmailAddress(user=user, email=email))
        return
    with transaction.atomic():
        EmailAddress.objects.filter(user=user).delete()
        EmailAddress.objects.create(user=user, email=email).set_as_primary()
