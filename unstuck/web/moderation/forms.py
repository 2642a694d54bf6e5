"""The forms of flags and of moderators' actions."""

from django import forms

from forum import limits
from forum.models import Flag, User
from unstuck.web.forms import ReasonForm, Text

TERMS = {"1": "A day", "7": "A week", "30": "30 days", "365": "A year", "always": "For good"}


class FlagForm(forms.Form):
    kind = forms.ChoiceField(choices=Flag.Kind.choices, widget=forms.RadioSelect)
    note = Text(
        limit=limits.REASON,
        rows=3,
        required=False,
        help_text="Only moderators read this. If a secret leaked, say where it is, and do not copy it here.",
    )


class UnshownTextarea(forms.Textarea):
    """Never sends back what it was given."""

    def format_value(self, value: object) -> None:
        return None


class PurgeForm(ReasonForm):
    secret = Text(limit=limits.SECRET, rows=2, label="The secret, exactly as it was posted")
    secret.widget = UnshownTextarea({"rows": 2, "autocomplete": "off", "spellcheck": "false"})

    field_order = ["secret"]


class SuspensionForm(forms.Form):
    term = forms.ChoiceField(choices=TERMS, initial="7", label="How long")
    reason = Text(limit=limits.REASON, required=False, placeholder="They see this on every page")

    def clean_term(self) -> int | None:
        term = self.cleaned_data["term"]
        return int(term) if term.isdecimal() else None


class RoleForm(ReasonForm):
    role = forms.TypedChoiceField(choices=User.Role.choices, coerce=lambda value: User.Role(int(value)))

    field_order = ["role"]
