"""Naming threads, and deciding about them."""

import re
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict

from forum import limits
from forum.access import visible_questions
from forum.models import Question
from triage.duplicates.actions import MOST_AT_ONCE
from unstuck.web.forms import ReasonForm, Text, WayBack

# 12   #12   /questions/12/   forum.example.org/questions/12/its-title/#post-40
REFERENCE = re.compile(
    r"#?(?P<number>\d{1,18})|(?:https?://)?(?P<host>[^/\s]*)/questions/(?P<id>\d{1,18})(?:[/?#]\S*)?",
    re.ASCII,
)


class OtherThreadForm(forms.Form):
    """Takes the thread that is ticked among those offered, unless a link or number is typed."""

    offered = forms.CharField(required=False)
    other = forms.CharField(
        required=False,
        label="Its link or number",
        help_text="Such as 123. This counts ahead of any tick.",
    )

    def __init__(self, data: QueryDict | None, *, request: HttpRequest, question: Question) -> None:
        super().__init__(data)
        self.request, self.question = request, question

    def clean_other(self) -> Question:
        text = self.cleaned_data["other"] or self.cleaned_data.get("offered", "")
        reference = REFERENCE.fullmatch(text)
        if reference is None:
            raise ValidationError("Choose a thread, or give its link or its number, such as 123.")
        # Stack Overflow's links have the same shape, and their numbers mean something else.
        if reference["host"] not in (None, "", self.request.get_host(), urlsplit(settings.SITE_URL).netloc):
            raise ValidationError("That link leads to another site. Give a thread of this forum.")
        number = int(reference["number"] or reference["id"])
        other = visible_questions(self.request.user).filter(pk=number).first()
        if other is None:
            raise ValidationError(f"There is no question #{number}.")
        if other.thread_id == self.question.thread_id:
            raise ValidationError("That is this same thread. Choose another.")
        return other.thread


class SuggestionForm(OtherThreadForm):
    note = Text(limit=limits.REASON, required=False, label="Note for the moderators", placeholder="Optional")


class ConfirmationForm(ReasonForm):
    """Carries the target that its page showed, which may have changed by the time that it is sent."""

    target = forms.ModelChoiceField(Question.objects.all(), required=False, widget=forms.HiddenInput)


class DecisionForm(ReasonForm):
    questions = forms.ModelMultipleChoiceField(
        Question.objects.order_by("pk"),
        widget=forms.MultipleHiddenInput,
        error_messages={"required": "Tick at least one thread."},
    )
    target = forms.ModelChoiceField(Question.objects.all(), widget=forms.HiddenInput)
    next = WayBack(required=False)

    def clean_questions(self) -> list[Question]:
        questions = list(self.cleaned_data["questions"])
        if len(questions) > MOST_AT_ONCE:
            raise ValidationError(f"Tick at most {MOST_AT_ONCE} threads at a time.")
        return questions

    def raise_errors(self) -> None:
        """Its fields are hidden, so their errors are shown as an action's are."""
        if self.errors:
            raise ValidationError([error for errors in self.errors.as_data().values() for error in errors])
