from django import forms
from django.core.exceptions import ValidationError
from django.db.models import BigIntegerField

from forum.actions.tag_names import LONGEST_DESCRIPTION
from forum.tags import tag_changes
from unstuck.web.forms import ReasonForm, Text, WayBack
from unstuck.web.tags.widgets import TagsInput

LONGEST_LIST = 5000  # an imported thread may have any number of tags


class Names(Text):
    def __init__(self, *, label: str, required: bool = False) -> None:
        super().__init__(limit=LONGEST_LIST, label=label, required=required)
        self.widget = TagsInput()


class RetagForm(ReasonForm):
    tags = Names(label="Tags, with spaces between")
    # Others may retag while this form is open, so only the difference is this person's choice.
    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def clean(self) -> None:
        given = self.cleaned_data
        given["add"], given["remove"] = tag_changes(given.get("shown", ""), given.get("tags", ""))


class QuestionIds(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[int]:
        number = forms.IntegerField(min_value=1, max_value=BigIntegerField.MAX_BIGINT)
        try:
            return [number.clean(each) for each in value or []]
        except ValidationError:
            raise ValidationError("Those are not questions. Reload the list and tick them again.") from None


class BulkRetagForm(ReasonForm):
    questions = QuestionIds(error_messages={"required": "Tick at least one thread."})
    add = Names(label="Add tags")
    remove = Names(label="Remove tags")
    next = WayBack(required=False)

    field_order = ["add", "remove", "reason"]


class DescriptionForm(ReasonForm):
    description = Text(limit=LONGEST_DESCRIPTION, rows=2, required=False)

    field_order = ["description"]


class RenameForm(ReasonForm):
    name = Text(limit=LONGEST_LIST, label="New name")

    field_order = ["name"]


class SynonymForm(ReasonForm):
    name = Text(limit=LONGEST_LIST, label="New synonym")

    field_order = ["name"]


class MergeForm(ReasonForm):
    into = Names(label="Merge into", required=True)
