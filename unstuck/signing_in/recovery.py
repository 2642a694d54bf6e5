"""Getting back into an account: by a reset mail, or with the operator's help."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import ResetPasswordForm, ResetPasswordKeyForm
from allauth.account.models import EmailAddress
from allauth.core import context
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

from forum.actions.ledger import record
from forum.models import Event, User
from forum.pace import HOUR
from forum.throttling import Rate, throttle
from unstuck.callers import disguised

RESETS = Rate("password resets", 15, HOUR, "an hour")


class RequestResetForm(ResetPasswordForm):  # type: ignore[misc]
    users: list[User]

    def clean_email(self) -> str:
        email: str = super().clean_email()
        self.users = [user for user in self.users if user.kind == User.Kind.PERSON]
        return email

    def save(self, request: HttpRequest, **options: Any) -> str:
        throttle(f"mailbox {disguised(self.cleaned_data['email'].lower())}", RESETS)
        return str(super().save(request, **options))


class ResetForm(ResetPasswordKeyForm):  # type: ignore[misc]
    @transaction.atomic
    def save(self) -> None:
        super().save()
        _disconnect_unless_verified(self.user)
        # allauth forgets the wrong passwords typed beside the address, but not those beside the name.
        get_adapter()._delete_login_attempts_cached_email(context.request, username=self.user.username)


@transaction.atomic
def vouch_for_address(*, member: User) -> None:
    """For the operator. A provider that has verified the same address then signs them in."""
    if not member.email:
        raise ValidationError(f"{member.username} has no address.")
    email = member.email.lower()
    if EmailAddress.objects.filter(email=email, verified=True).exclude(user=member).exists():
        raise ValidationError(f"Another account has verified {email}.")
    _disconnect_unless_verified(member)
    EmailAddress.objects.filter(user=member).delete()
    EmailAddress.objects.create(user=member, email=email, verified=True, primary=True)
    record(Event.Kind.EMAIL_VERIFIED, actor=None, user=member.pk)


def _disconnect_unless_verified(user: User) -> None:
    """A stranger may have made the account with this address, and would keep a way into it."""
    if not EmailAddress.objects.filter(user=user, verified=True).exists():
        SocialAccount.objects.filter(user=user).delete()
