"""The audit log."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from forum.audit import EVERYTHING, find_events
from forum.models import Event, Question, User
from unstuck.audit.entries import describe
from unstuck.audit.undoing import undo_event
from unstuck.web.forms import WayBack, reason_in
from unstuck.web.paging import newest_page
from unstuck.web.requests import MemberRequest, member_action, moderator_page, refusal_as_message

KINDS = [("", "All but routine"), (EVERYTHING, "Everything"), *sorted(Event.Kind.choices)]


class Username(forms.CharField):
    def clean(self, value: str | None) -> User | None:
        name = super().clean(value).removeprefix("@")
        member = User.objects.filter(username__iexact=name).first() if name else None
        if name and member is None:
            raise ValidationError("Nobody has that username.")
        return member


class LogFilter(forms.Form):
    kind = forms.ChoiceField(choices=KINDS, required=False, label="What")
    actor = Username(required=False, label="By", widget=forms.TextInput({"placeholder": "Username"}))
    member = Username(required=False, label="About", widget=forms.TextInput({"placeholder": "Username"}))
    thread = forms.ModelChoiceField(
        Question.objects.all(),
        required=False,
        widget=forms.TextInput({"placeholder": "Number", "inputmode": "numeric"}),
        error_messages={"invalid_choice": "No thread has that number."},
    )


@require_safe
@moderator_page
def log(request: MemberRequest) -> HttpResponse:
    form = LogFilter(request.GET)
    found = find_events(**form.cleaned_data) if form.is_valid() else Event.objects.none()
    events, next_after = newest_page(request, found)
    context = {"form": form, "entries": describe(request.user, events), "next_after": next_after}
    return render(request, "moderation/log.html", context, status=400 if form.errors else 200)


@member_action
def undo(request: MemberRequest, event_id: int) -> HttpResponse:
    with refusal_as_message(request):
        undo_event(actor=request.user, event_id=event_id, reason=reason_in(request))
        messages.success(request, "Undone.")
    return redirect(WayBack().clean(request.POST.get("next")) or "audit_log")
