"""The pages that a thread leads to: suggesting a duplicate, merging, and unmerging."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from forum.access import access_question
from forum.actions.merging import merge_questions
from forum.models import Question
from forum.permissions import require_open
from pastes.secrets import redact
from triage.duplicates.actions import check_listed, suggest_duplicate, unmerge_duplicates
from triage.duplicates.pairs import propose
from triage.duplicates.rejections import rejections_among
from triage.models import Resemblance
from triage.reports import error_lines, findings_for
from unstuck.web.duplicates.comparing import comparison
from unstuck.web.duplicates.forms import ConfirmationForm, OtherThreadForm, SuggestionForm
from unstuck.web.requests import MemberRequest, moderator_page, refusal_as_message, warn_of_secrets

OFFERED = 8

form_page = require_http_methods(["GET", "HEAD", "POST"])


@form_page
@login_required
def suggest(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id).thread
    require_open(request.user, question)
    form = SuggestionForm(_sent(request), request=request, question=question)
    if form.is_valid():
        other, note = form.cleaned_data["other"], form.cleaned_data["note"]
        try:
            suggest_duplicate(actor=request.user, question=question, other=other, note=note)
        except ValidationError as error:
            form.add_error("other", error)
        else:
            messages.success(request, f"Thank you. A moderator will compare this thread with #{other.pk}.")
            warn_of_secrets(request, redact(note).kinds)
            return redirect(question)
    return _render(request, "duplicates/suggest.html", _choices(question), form)


@form_page
@moderator_page
def merge(request: MemberRequest, question_id: int) -> HttpResponse:
    """Once the address names a target, the page shows the preview, and posts to itself."""
    question = access_question(request.user, question_id)
    try:
        check_listed(question)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(question)
    choice = OtherThreadForm(request.GET or None, request=request, question=question)
    if choice.is_valid():
        try:
            return _confirm_merge(request, question, choice.cleaned_data["other"])
        except ValidationError as error:
            choice.add_error("other", error)
    return _render(request, "duplicates/choose_target.html", _choices(question), choice)


@form_page
@moderator_page
def unmerge(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id)
    if question.merged_into is None:
        messages.error(request, f"#{question.pk} is not merged into another question.")
        return redirect(question)
    form = ConfirmationForm(_sent(request), initial={"target": question.merged_into})
    if not form.is_valid():
        return _render(request, "duplicates/unmerge.html", {"question": question}, form)
    target, reason = form.cleaned_data["target"] or question.merged_into, form.cleaned_data["reason"]
    with refusal_as_message(request):
        unmerge_duplicates(actor=request.user, questions=[question], target=target, reason=reason)
        messages.success(request, f"Unmerged from #{target.pk}. This is a thread of its own again.")
    return redirect(question)


def _confirm_merge(request: MemberRequest, question: Question, target: Question) -> HttpResponse:
    form = ConfirmationForm(_sent(request), initial={"target": target})
    if not form.is_valid():
        return _render(request, "duplicates/merge.html", comparison(propose(question, target)), form)
    check_listed(form.cleaned_data["target"] or target)
    merge_questions(actor=request.user, duplicate=question, target=target, reason=form.cleaned_data["reason"])
    messages.success(request, f"Merged #{question.pk} into this thread.")
    return redirect(target)


def _choices(question: Question) -> dict[str, Any]:
    """The threads like this one, less those that a moderator has told apart from it."""
    matches = findings_for(question).search.matches(limit=OFFERED)
    matches = [match for match in matches if match.strength != Resemblance.Strength.WEAK]
    ids = [question.pk, *(match.question.pk for match in matches)]
    rejected, errors = rejections_among(ids), error_lines(ids)
    offers = [
        (match, errors.get(match.question.pk))
        for match in matches
        if (question.pk, match.question.pk) not in rejected
    ]
    return {"question": question, "error_line": errors.get(question.pk), "offers": offers}


def _sent(request: MemberRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _render(request: MemberRequest, template: str, context: dict[str, Any], form: Form) -> HttpResponse:
    return render(request, template, context | {"form": form}, status=400 if form.errors else 200)
