"""The front page: paste an error and get its diagnosis, with no account and nothing stored."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from forum.lists import Tab, read_tab
from forum.markup.posts import render_post
from forum.samples import example_paste
from pastes.titling import suggest_title
from triage.reports import examine_draft
from unstuck.web import drafts
from unstuck.web.diagnosis import present
from unstuck.web.forms import PasteForm, QuestionForm
from unstuck.web.limits import DIAGNOSES, limited
from unstuck.web.lists import rows_of

RECENT_THREADS = 8


@require_http_methods(["GET", "HEAD", "POST"])
@limited(DIAGNOSES, when=lambda request: request.method == "POST" or "example" in request.GET)
def front(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        form = PasteForm(request.POST)
        draft = drafts.as_sent("paste", form)
    elif "example" in request.GET:
        form, draft = PasteForm({"body": example_paste()}), None
    else:
        form, draft = PasteForm(), drafts.Draft("paste")
    context: dict[str, Any] = {"form": form, "draft": draft}
    if not form.is_valid():
        context |= rows_of(read_tab(Tab.NEWEST, size=RECENT_THREADS))
        return render(request, "front.html", context, status=400 if form.is_bound else 200)

    pasted = examine_draft(body=form.cleaned_data["body"])
    title = suggest_title(pasted.body, pasted.error)
    context |= {
        "diagnosis": present(pasted.findings),
        "form": PasteForm(initial={"body": pasted.body}),
        "secrets": pasted.secrets,
        "pasted_html": render_post(pasted.body),
        "question_form": QuestionForm(initial={"title": title, "body": pasted.body}, auto_id="ask-%s"),
    }
    return render(request, "pasted.html", context)
