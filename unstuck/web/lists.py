"""Lists of threads."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from forum.lists import PAGE_SIZE, Page, Tab, read_page, read_tab
from forum.models import Question
from forum.permissions import is_moderator
from forum.synonyms import find_tag
from triage.reports import error_lines
from unstuck.web.tags.forms import BulkRetagForm


@require_safe
def questions(request: HttpRequest, tag_name: str | None = None) -> HttpResponse:
    tag = find_tag(tag_name) if tag_name else None
    if tag_name and tag is None:
        raise Http404
    if tag and tag.name != tag_name:  # not for good, since a synonym can be reversed or removed
        return redirect(reverse("tag", args=[tag.name], query=request.GET))
    try:
        tab = Tab(request.GET.get("tab", Tab.NEWEST))
    except ValueError:
        raise Http404 from None
    context = rows_of(read_tab(tab, tag=tag, after=page_start(request)))
    if "retag" in request.GET and is_moderator(request.user):
        context |= {"form": BulkRetagForm(), "ticks_for": "bulk-retag", "back": request.get_full_path()}
    return render(request, "questions.html", context | {"tag": tag, "tab": tab, "tabs": list(Tab)})


def page_start(request: HttpRequest) -> int | None:
    try:
        return int(request.GET["after"]) if "after" in request.GET else None
    except ValueError:
        raise Http404 from None


def listing(
    questions: QuerySet[Question], *, after: int | None = None, size: int = PAGE_SIZE
) -> dict[str, Any]:
    return rows_of(read_page(questions, after=after, size=size))


def rows_of(page: Page) -> dict[str, Any]:
    """The context that parts/rows.html needs."""
    errors = error_lines([row.question.pk for row in page.rows])
    rows = [(row, errors.get(row.question.pk)) for row in page.rows]
    # A variable that is missing costs a template far more than one that is empty.
    return {"rows": rows, "next_after": page.next_after, "ticks_for": ""}
