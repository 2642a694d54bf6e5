"""Forms for changes that whoever finds a signed-in browser must not be able to make."""

from allauth.account.utils import filter_users_by_email
from allauth.core import context
from allauth.core.exceptions import ReauthenticationRequired
from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from forum.models import User
from unstuck.signing_in.admission import require_domain
from unstuck.signing_in.providers import has_password
from unstuck.signing_in.sessions import has_just_authenticated


class PasswordForm(forms.Form):
    """A member with no password is sent to sign in again instead, before they fill anything in."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: QueryDict | None, *, user: User) -> None:
        super().__init__(data)
        self.user = user
        if not has_password(user):
            if not has_just_authenticated(context.request):
                raise ReauthenticationRequired
            del self.fields["password"]

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")


class EmailForm(PasswordForm):
    email = forms.EmailField(label="New address", max_length=254)

    field_order = ["email"]

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        require_domain(email)
        if email == self.user.email.lower():
            raise ValidationError("That is your address already.")
        if any(other != self.user for other in filter_users_by_email(email)):
            raise ValidationError("Another account has this address.")
        return email
