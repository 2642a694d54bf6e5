from django import forms

from triage.causes import FAMILIES
from triage.teaching.actions import LONGEST_PHRASE, LONGEST_TEXT, LONGEST_TITLE, Lesson
from unstuck.web.forms import ReasonForm, Text


class LessonForm(ReasonForm):
    title = Text(limit=LONGEST_TITLE, help_text="The cause, in a line.")
    family = forms.ChoiceField(choices=[(family, family) for family in FAMILIES])
    explanation = Text(limit=LONGEST_TEXT, rows=4, required=False, label="Why it happens")
    fix = Text(
        limit=LONGEST_TEXT, rows=8, help_text="Markdown works in both. Write for anyone who meets this."
    )
    needs_error = forms.BooleanField(required=False, label="Posts with the same error")
    phrase = Text(
        limit=LONGEST_PHRASE,
        required=False,
        label="Posts that contain",
        placeholder="sbatch: error: * violates accounting/QOS policy",
        help_text="From the question. Case and spacing do not count, and * stands for any part of a line.",
    )

    def lesson(self) -> Lesson:
        return Lesson(**{name: value for name, value in self.cleaned_data.items() if name != "reason"})


class RulingForm(ReasonForm):
    """Each button sends one part, and the parts that are not sent stay as they are."""

    cause = forms.CharField(required=False, empty_value=None)
    drop = forms.CharField(required=False)
    keep = forms.CharField(required=False)
    hidden = forms.NullBooleanField(required=False)
    reset = forms.BooleanField(required=False)
