"""Where allauth asks what this forum's rules are."""

import logging
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.internal.flows.login import record_authentication
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest
from django.urls import reverse

from forum.models import User
from forum.pace import TooFast
from unstuck import encryption
from unstuck.callers import address_of
from unstuck.signing_in.admission import may_sign_up
from unstuck.signing_in.providers import connections_of, find_by_address, id_prefix
from unstuck.signing_in.sessions import has_just_authenticated

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return may_sign_up(request)

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        if not settings.PASSWORDS:
            raise ValidationError("This forum does not use passwords.")
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            raise TooFast("There were too many wrong passwords.", timedelta(minutes=5)) from None

    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> Any:
        if user.kind != User.Kind.PERSON:
            return self.respond_user_inactive(request, user)
        return super().pre_login(request, user, **options)

    def login(self, request: HttpRequest, user: User) -> None:
        """allauth records no step for signing up, and would ask at once for the password just chosen."""
        super().login(request, user)
        record_authentication(request, user, "sign_in")

    def is_reauthentication_required(self, **options: Any) -> bool:
        return not has_just_authenticated(self.request)

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        methods: list[dict[str, str]] = super().get_reauthentication_methods(user)
        if not methods or connections_of(user).exists():
            url = reverse("provider_reauthenticate")
            methods.append({"id": "provider", "description": "Sign in again", "url": url})
        return methods

    def get_client_ip(self, request: HttpRequest) -> str:
        return address_of(request)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        """allauth adds the Host header, whose port a guesser could change for every five guesses."""
        return credentials.get("email", credentials.get("username", "")).upper()

    def get_reset_password_from_key_url(self, key: str) -> str:
        """Not by the Host header, which whoever asks for the mail chooses."""
        return f"{settings.SITE_URL}{urlsplit(super().get_reset_password_from_key_url(key)).path}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("The mail server did not take a mail")
            messages.error(self.request, "The mail could not be sent. Try again later, or tell the admin.")


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> Any:
        """The last call before allauth looks the connection up."""
        sociallogin.account.uid = id_prefix(sociallogin.account.provider) + sociallogin.account.uid
        return super().populate_user(request, sociallogin, data)

    def authenticate_by_email(self, sociallogin: SocialLogin) -> tuple[User, str] | None:
        return find_by_address(sociallogin)

    def on_authentication_error(
        self, request: HttpRequest, provider: object, exception: Exception | None = None, **options: Any
    ) -> None:
        why = exception or request.GET.get("error") or "it had expired, or was begun in another browser"
        logger.warning("A sign-in with %s failed: %.300r", provider, why)


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def get_totp_label(self, user: User) -> str:
        return user.username

    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return encryption.decrypt(encrypted_text)
        except encryption.KeyLost:
            logger.error("A second factor was encrypted under another secret key. Run `unstuck doctor`.")
            raise PermissionDenied(
                "Your second factor cannot be checked, since the forum's secret key has changed. "
                "Tell whoever runs the forum."
            ) from None
