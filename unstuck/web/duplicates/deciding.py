"""The buttons that decide on duplicates. Each leaves a receipt, which the next page shows with an Undo."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from triage.duplicates.actions import DECISIONS
from unstuck.web.duplicates.forms import DecisionForm
from unstuck.web.requests import MemberRequest, member_action, moderator_page

RECEIPT = "duplicate_decision"


@member_action
@moderator_page
def decide(request: MemberRequest, decision: str) -> HttpResponse:
    form = DecisionForm(request.POST)
    if list(form.errors) == ["reason"]:  # shown again, so that it is not lost
        context = {"form": form, "decision": decision}
        return render(request, "duplicates/reason.html", context, status=400)
    given = form.cleaned_data
    try:
        form.raise_errors()
        questions, target = given["questions"], given["target"]
        DECISIONS[decision](actor=request.user, questions=questions, target=target, reason=given["reason"])
    except ValidationError as error:
        messages.error(request, " ".join([*error.messages, "Nothing was changed."]))
    else:
        request.session[RECEIPT] = {
            "decision": decision,
            "questions": [question.pk for question in questions],
            "target": target.pk,
        }
    return redirect(given.get("next") or reverse("duplicate_queue"))


def render_with_receipt(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, template, context | {"receipt": request.session.pop(RECEIPT, None)})
