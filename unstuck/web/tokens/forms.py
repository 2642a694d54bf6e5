from typing import Any
from uuid import uuid4

from django import forms
from django.http import QueryDict

from forum import limits
from forum.actions.tokens import LONGEST_NAME
from forum.models import Token, User
from forum.models.users import validate_username
from forum.permissions import is_admin
from unstuck.web.forms import ProfileForm, Text

SCOPES = {
    Token.Scope.READ: "Read threads, search and run triage",
    Token.Scope.WRITE: "Ask, answer, comment, edit and vote",
    Token.Scope.MODERATE: "Hide, merge, suspend and teach",
}
LIVES = {"7": "In a week", "30": "In 30 days", "90": "In 90 days", "365": "In a year", "never": "Never"}


class TokenForm(forms.Form):
    name = Text(limit=LONGEST_NAME, placeholder="What will use it, such as “Nightly CI”")
    scopes = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        initial=[Token.Scope.READ, Token.Scope.WRITE],
        error_messages={"required": "Choose at least one."},
    )
    days = forms.TypedChoiceField(
        label="Expires",
        choices=LIVES,
        initial="90",
        coerce=lambda life: None if life == "never" else int(life),
    )
    nonce = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)  # a reload sends the same one

    def __init__(self, data: QueryDict | None, *, user: User, account: User) -> None:
        super().__init__(data)
        offered = dict(SCOPES)
        if not user.is_moderator:
            del offered[Token.Scope.MODERATE]
        elif is_admin(account):
            offered[Token.Scope.MODERATE] += "; grant roles and manage webhooks"
        scopes: Any = self.fields["scopes"]
        scopes.choices = list(offered.items())


class BotForm(forms.Form):
    username = Text(
        limit=limits.USERNAME,
        placeholder="ci-bot",
        validators=[validate_username],
        help_text="It signs the bot's posts, and cannot be changed.",
    )
    about = Text(
        limit=limits.ABOUT, rows=3, required=False, label="What it does", placeholder="For its profile"
    )


class BotProfileForm(ProfileForm):
    def __init__(self, data: QueryDict | None, *, initial: dict[str, str]) -> None:
        super().__init__(data, initial=initial)
        self.fields["display_name"].help_text = "Shown beside its username."
