"""The forms in which people write."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from forum import limits
from forum.tags import clean_tags, split_tags, tag_changes
from pastes.secrets import make_storable
from unstuck.web.tags.widgets import TagsInput


class Text(forms.CharField):
    """Text as it was typed. It has no `maxlength`, with which a browser silently cuts a paste short."""

    def __init__(self, *, limit: int, rows: int = 1, placeholder: str = "", **options: Any) -> None:
        attributes = {"data-limit": limit, "placeholder": placeholder}
        widget = forms.TextInput(attributes) if rows == 1 else forms.Textarea(attributes | {"rows": rows})
        super().__init__(widget=widget, strip=rows == 1, **options)
        self.limit = limit

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        return make_storable(text.replace("\r\n", "\n")) if text.strip() else ""  # browsers send CRLF

    def validate(self, value: str) -> None:
        super().validate(value)
        if len(value) > self.limit:
            raise ValidationError(f"This has {len(value):,} characters, and the limit is {self.limit:,}.")


class Tags(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return clean_tags(split_tags(super().clean(value)))


class WayBack(forms.Field):
    """The page to return to. Empty unless it is a path on this site."""

    widget = forms.HiddenInput

    def clean(self, value: str | None) -> str:
        address = value or ""
        return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else ""


class ReasonForm(forms.Form):
    reason = Text(limit=limits.REASON, required=False, placeholder="Optional")


class PasteForm(forms.Form):
    body = Text(
        limit=limits.BODY,
        rows=8,
        label="Your error",
        placeholder="Traceback (most recent call last):\n  …",
        error_messages={"required": "Paste an error first."},
    )


class QuestionForm(forms.Form):
    title = Text(
        limit=limits.TITLE,
        required=False,
        placeholder="What were you doing when it failed? Leave empty to use the error.",
    )
    body = Text(
        limit=limits.BODY,
        rows=16,
        label="Details",
        placeholder="Paste the traceback, your code and your versions as they are. No formatting needed.",
    )
    tags = Tags(
        required=False,
        widget=TagsInput,
        help_text="Optional, with spaces between. Frameworks are tagged for you.",
    )


class AnswerForm(forms.Form):
    body = Text(limit=limits.BODY, rows=8, label="Your answer")


class CommentForm(forms.Form):
    body = Text(limit=limits.COMMENT, rows=3, label="Your comment")


class EditForm(forms.Form):
    body = Text(limit=limits.BODY, rows=16, label="Text")
    summary = Text(limit=limits.EDIT_SUMMARY, required=False, label="What changed", placeholder="Optional")
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)


class CommentEditForm(EditForm):
    body = Text(limit=limits.COMMENT, rows=4, label="Text")


class QuestionEditForm(EditForm):
    title = Text(limit=limits.TITLE)
    tags = forms.CharField(
        required=False,
        widget=TagsInput,
        help_text="With spaces between. A tag that you remove stays removed.",
    )
    # Triage may tag the question while this form is open, so only the difference is the editor's choice.
    tags_shown = forms.CharField(widget=forms.HiddenInput, required=False)

    field_order = ["title", "body", "tags", "summary"]

    def clean(self) -> None:
        given = self.cleaned_data
        added, given["remove_tags"] = tag_changes(given.get("tags_shown", ""), given.get("tags", ""))
        try:
            given["add_tags"] = clean_tags(added)
        except ValidationError as error:
            self.add_error("tags", error)


class ProfileForm(forms.Form):
    display_name = Text(limit=limits.USERNAME * 2, required=False, help_text="Shown beside your username.")
    about = Text(limit=limits.ABOUT, rows=4, required=False)


def reason_in(request: HttpRequest) -> str:
    """For a button with no form to show an error in."""
    form = ReasonForm(request.POST)
    if not form.is_valid():
        raise ValidationError(f"Nothing was done: a reason holds at most {limits.REASON} characters.")
    return str(form.cleaned_data["reason"])
