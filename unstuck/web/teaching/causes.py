"""Taught causes: teaching one, its page, and the moderators' list."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from forum.access import access_post
from forum.markup.posts import render_post
from forum.models import Post
from triage.models import TaughtCause
from triage.records import tallies_by_cause, threads_with
from triage.teaching.actions import (
    Lesson,
    apply_lesson,
    blank_cause,
    edit_cause,
    retire_cause,
    teach_cause,
    unsaved_cause,
)
from triage.teaching.drafting import draft_lesson
from triage.teaching.matching import access_taught, threads_matching
from unstuck.web.forms import reason_in
from unstuck.web.lists import listing, page_start
from unstuck.web.requests import MemberRequest, member_action, moderator_page, refusal_as_message
from unstuck.web.teaching.forms import LessonForm

PAGE_SIZE = 50
MATCHES_SHOWN = 15


def taught_cause(request: HttpRequest, cause_id: str) -> HttpResponse:
    cause = access_taught(request.user, cause_id)
    context = listing(threads_with(cause_id), after=page_start(request)) | _wording(cause)
    tally = tallies_by_cause(among=[cause_id])[cause_id]
    return render(request, "teaching/cause.html", context | {"cause": cause, "tally": tally})


@require_safe
@moderator_page
def taught_causes(request: HttpRequest) -> HttpResponse:
    causes = TaughtCause.objects.select_related("teacher").defer("explanation", "fix")
    page = Paginator(causes.order_by("is_retired", "-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    tallies = tallies_by_cause(among=[cause.cause_id for cause in page])
    rows = [(cause, tallies[cause.cause_id]) for cause in page]
    return render(request, "teaching/causes.html", {"page": page, "rows": rows})


@require_http_methods(["GET", "HEAD", "POST"])
@moderator_page
def teach(request: MemberRequest, post_id: int) -> HttpResponse:
    answer = access_post(request.user, post_id, kind=Post.Kind.ANSWER)
    try:
        cause = unsaved_cause(answer)
    except ValidationError as error:
        if request.method != "POST":
            messages.error(request, " ".join(error.messages))
            return redirect(answer)
        cause = blank_cause(answer, answer.question)  # saving is refused too, in a form that keeps its text
    save = partial(teach_cause, actor=request.user, answer=answer)
    return _write(request, cause, draft_lesson(cause), save)


@require_http_methods(["GET", "HEAD", "POST"])
@moderator_page
def edit(request: MemberRequest, cause_id: str) -> HttpResponse:
    cause = access_taught(request.user, cause_id)
    return _write(request, cause, Lesson.of(cause), partial(edit_cause, actor=request.user, cause=cause))


@member_action
@moderator_page
def retire(request: MemberRequest, cause_id: str, retired: bool) -> HttpResponse:
    cause = access_taught(request.user, cause_id)
    with refusal_as_message(request):
        retire_cause(actor=request.user, cause=cause, retired=retired, reason=reason_in(request))
    return redirect(cause)


def _write(
    request: MemberRequest, cause: TaughtCause, start: Lesson, save: Callable[..., TaughtCause]
) -> HttpResponse:
    form = LessonForm(request.POST or None, initial=vars(start))
    preview: dict[str, Any] = {}
    if form.is_valid():
        try:
            if "preview" not in request.POST:
                saved = save(lesson=form.lesson(), reason=form.cleaned_data["reason"])
                messages.success(request, "Saved. The threads that it matches are being read again.")
                return redirect(saved)
            trial = copy(cause)
            apply_lesson(trial, form.lesson())
            preview = _matches(trial) | _wording(trial) | {"trial": trial}
        except ValidationError as error:
            form.add_error(None, error)
    elif not form.is_bound and start.needs_error:
        # A phrase alone is slow to look for, so it waits to be asked.
        trial = copy(cause)
        start.put_on(trial)
        preview = _matches(trial)
    others = TaughtCause.objects.filter(answer=cause.answer, is_retired=False).exclude(pk=cause.pk)
    context = preview | {"form": form, "cause": cause, "others": others}
    return render(request, "teaching/teach.html", context, status=400 if form.errors else 200)


def _matches(cause: TaughtCause) -> dict[str, Any]:
    threads = threads_matching(cause)
    return listing(threads, size=MATCHES_SHOWN) | {"matches": threads.count()}


def _wording(cause: TaughtCause) -> dict[str, str]:
    return {"explanation_html": render_post(cause.explanation), "fix_html": render_post(cause.fix)}
