from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from forum.models import User


class PasswordForm(forms.Form):
    """For a change that whoever finds a signed-in browser must not be able to make."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: QueryDict | None, *, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")
