"""Changing which tags threads have."""

from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from forum.access import access_question, listed_questions
from forum.actions.tagging import MOST_AT_ONCE, retag_question, retag_questions
from forum.permissions import can_steer, require
from forum.tag_directory import complete_tag
from forum.tags import split_tags, tags_of
from triage.tag_suggestions import tag_suggestions
from unstuck.web.lists import listing
from unstuck.web.requests import MemberRequest, member_action, moderator_page, typed_words, wants_fragment
from unstuck.web.tags.forms import BulkRetagForm, RetagForm


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def retag(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id)
    require(can_steer(request.user, question), "Only the asker or a moderator can retag a question.")
    names = " ".join(tags_of(question))
    form = RetagForm(request.POST or None, initial={"tags": names, "shown": names}, auto_id="retag-%s")
    if form.is_valid():
        change = {name: form.cleaned_data[name] for name in ("add", "remove", "reason")}
        change["add"] += request.POST.getlist("suggested")
        try:
            retag_question(actor=request.user, question=question, **change)
        except ValidationError as error:
            form.add_error("tags", error)
        else:
            if wants_fragment(request):
                context = {"question": question, "tags": tags_of(question)}
                return render(request, "parts/thread_tags.html", context)
            return redirect(question)
    context = {
        "question": question,
        "form": form,
        "suggestions": tag_suggestions(question),
        "ticked": request.POST.getlist("suggested"),
    }
    if wants_fragment(request):
        return render(request, "tags/retag_form.html", context)
    return render(request, "tags/retag.html", context, status=400 if form.errors else 200)


@member_action
@moderator_page
def bulk_retag(request: MemberRequest) -> HttpResponse:
    form = BulkRetagForm(request.POST)
    is_valid = form.is_valid()
    given = form.cleaned_data
    back = given["next"] or reverse("questions")
    if is_valid:
        try:
            changed = retag_questions(
                actor=request.user,
                question_ids=given["questions"],
                add=split_tags(given["add"]),
                remove=split_tags(given["remove"]),
                reason=given["reason"],
            )
        except ValidationError as error:
            form.add_error(None, error)
        else:
            undoing = " You can undo this in the audit log." if changed else ""
            messages.success(request, f"Retagged {len(changed)} thread{pluralize(changed)}.{undoing}")
            return redirect(back)
    ticked = given.get("questions", [])
    context = listing(listed_questions().filter(pk__in=ticked), size=MOST_AT_ONCE)
    return render(
        request, "tags/bulk.html", context | {"form": form, "ticked": ticked, "back": back}, status=400
    )


@require_safe
def complete(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"tags": [asdict(each) for each in complete_tag(typed_words(request))]})
