"""A moderator corrects or hides one thread's causes."""

from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from forum.access import access_question
from forum.models import Question, User
from triage.choices import Choice, all_choices, search_choices
from triage.corrections import drop_cause, rule_on_causes, ruling_on
from triage.reports import findings_for
from unstuck.web.requests import MemberRequest, moderator_page, typed_words
from unstuck.web.teaching.forms import RulingForm

CHOICES_SHOWN = 25


@require_http_methods(["GET", "HEAD", "POST"])
@moderator_page
def correct_causes(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id)
    correction = ruling_on(question)
    form = RulingForm(request.POST or None)
    if form.is_valid():
        try:
            _rule(request.user, question, form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(question)

    report = findings_for(question).report
    words = typed_words(request)
    shown = {cause["id"] for cause in report["causes"]}
    known = all_choices()
    found = search_choices(words) if words else _likely(known, report["causes"])
    found = [choice for choice in found if choice.id not in shown]
    context = {
        "question": question,
        "form": form,
        "report": report,
        "correction": correction,
        "dropped": [choice for choice in known if choice.id in correction.dropped],
        "words": words,
        "choices": found[:CHOICES_SHOWN],
        "more": max(len(found) - CHOICES_SHOWN, 0),
    }
    return render(request, "teaching/correct.html", context, status=400 if form.errors else 200)


def _rule(actor: User, question: Question, given: dict[str, Any]) -> None:
    rule = partial(rule_on_causes, actor=actor, question=question, reason=given["reason"])
    if given["reset"]:
        rule(cause="", dropped=[], hidden=False)
    elif given["cause"]:
        rule(cause=given["cause"], hidden=False)
    elif cause := given["drop"] or given["keep"]:
        dropped = bool(given["drop"])
        drop_cause(actor=actor, question=question, cause=cause, dropped=dropped, reason=given["reason"])
    else:
        rule(hidden=given["hidden"])


def _likely(choices: list[Choice], causes: list[dict[str, Any]]) -> list[Choice]:
    families = {cause["family"] for cause in causes}
    return [choice for choice in choices if choice.is_taught or choice.family in families]
