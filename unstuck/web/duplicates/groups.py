"""Groups of threads with one error and cause, to tick and merge in one go."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from forum.merge_preview import preview_several
from triage.duplicates.actions import check_mergeable
from triage.duplicates.groups import read_groups, read_members
from unstuck.web.duplicates.deciding import render_with_receipt
from unstuck.web.duplicates.forms import DecisionForm
from unstuck.web.requests import moderator_page

PAGE_SIZE = 30


class AddressForm(forms.Form):
    start = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    cause = forms.CharField(required=False)
    keep = forms.IntegerField(required=False)
    preview = forms.ChoiceField(required=False, choices={"merge": "Merge", "reject": "Reject"})


@require_safe
@moderator_page
def groups(request: HttpRequest) -> HttpResponse:
    page = read_groups(start=_address(request)["start"] or 0, size=PAGE_SIZE)
    return render_with_receipt(
        request, "duplicates/groups.html", {"page": page, "here": request.get_full_path()}
    )


@require_safe
@moderator_page
def group(request: HttpRequest, fingerprint: str) -> HttpResponse:
    """Its form comes back here, to keep the ticks while the target changes or a preview is refused."""
    given = _address(request)
    start = given["start"] or 0
    members = read_members(fingerprint, given["cause"], target_id=given["keep"], start=start)
    if members is None:
        messages.info(request, "Nothing is left to decide in that group.")
        return redirect("duplicate_groups")

    target = members.target
    here = reverse(
        "duplicate_group", args=[fingerprint], query={"cause": given["cause"], "keep": target.question.pk}
    )
    if given["preview"]:
        try:
            return _confirm(request, given["preview"], here)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))

    ticked = request.GET.getlist("questions")
    context = {
        "members": members,
        "rows": [
            (each, each.differences_from(target), "all" in request.GET or str(each.question.pk) in ticked)
            for each in members.candidates
        ],
        "start": start,
        "next_start": members.next_start,
        "here": here,
    }
    return render_with_receipt(request, "duplicates/group.html", context)


def _confirm(request: HttpRequest, decision: str, here: str) -> HttpResponse:
    form = DecisionForm(request.GET)
    form.raise_errors()
    questions, target = form.cleaned_data["questions"], form.cleaned_data["target"]
    back = request.GET.copy()
    del back["preview"]
    context = {
        "decision": decision,
        "form": DecisionForm(initial={"questions": questions, "target": target, "next": here}),
        "questions": questions,
        "target": target,
        "back": back.urlencode(),
    }
    if decision == "merge":
        check_mergeable(questions, target)
        context["preview"] = preview_several(questions, target)
        context["loses_resolution"] = any(question.closed_as_completed for question in questions)
    return render(request, "duplicates/group_preview.html", context)


def _address(request: HttpRequest) -> dict[str, Any]:
    form = AddressForm(request.GET)
    if not form.is_valid():
        raise Http404
    return form.cleaned_data
