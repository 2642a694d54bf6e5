"""Every account of a person is made by one of these forms, which apply the same rules."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import BaseSignupForm, SignupForm
from allauth.account.utils import filter_users_by_email
from allauth.core import context
from allauth.socialaccount.forms import SignupForm as SocialSignupForm
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from forum.actions.inviting import accept_invitation
from forum.models import User
from unstuck.signing_in.addresses import drop_unfinished_sign_up
from unstuck.signing_in.admission import invitation_of, is_in_domains, is_invited, may_sign_up, require_domain


class SignUpRules(BaseSignupForm):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.invitation = invitation_of(context.request)
        self.takes_any_address = is_invited(context.request)
        self.proved_email = (self.invitation and self.invitation.email) or self.email_from_provider()
        if self.proved_email:
            self.initial["email"], self.fields["email"].disabled = self.proved_email, True
        elif settings.SIGN_UP_DOMAINS and not self.takes_any_address:
            self.fields["email"].help_text = f"An address at {' or '.join(settings.SIGN_UP_DOMAINS)}."

    def email_from_provider(self) -> str:
        return ""

    def full_clean(self) -> None:
        if self.is_bound:  # before any field, since it frees a username too
            drop_unfinished_sign_up(self.proved_email)
        super().full_clean()

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        if not self.takes_any_address:
            require_domain(email)
        if self.proved_email and filter_users_by_email(email):  # its owner may be told
            raise ValidationError("An account has this address already. Sign in to that one.")
        return str(super().clean_email())

    def clean(self) -> Any:
        # The view has asked too, but someone else may have used the invitation since.
        if not self.takes_any_address and not may_sign_up(context.request):
            raise ValidationError("You need an invitation to join this forum.")
        return super().clean()

    def save(self, request: HttpRequest) -> User:
        get_adapter().stash_verified_email(request, self.proved_email)
        with transaction.atomic():
            try:
                user: User = super().save(request)
            except IntegrityError:
                raise PermissionDenied("An account with that name has just been made.") from None
            if self.invitation:
                accept_invitation(user=user, invitation=self.invitation)
        return user


class PasswordSignUpForm(SignUpRules, SignupForm):  # type: ignore[misc]
    def clean(self) -> Any:
        if not settings.PASSWORDS:
            raise ValidationError("This forum does not use passwords.")
        return super().clean()


class ProviderSignUpForm(SignUpRules, SocialSignupForm):  # type: ignore[misc]
    def email_from_provider(self) -> str:
        """One that the provider has verified. GitHub gives several, the primary one first."""
        verified = [address.email for address in self.sociallogin.email_addresses if address.verified]
        fitting = [email for email in verified if is_in_domains(email)]
        return next(iter(fitting or (verified if self.takes_any_address else [])), "")

    def save(self, request: HttpRequest) -> User:
        self.sociallogin.email_addresses = []  # another, if verified, would stand in for the one in the form
        return super().save(request)
