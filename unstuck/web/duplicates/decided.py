"""The lists of merges and rejected pairs, from which either can be taken back."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from triage.duplicates.decided import standing_merges, standing_rejections
from unstuck.web.duplicates.deciding import render_with_receipt
from unstuck.web.paging import newest_page
from unstuck.web.requests import moderator_page


@require_safe
@moderator_page
def merges(request: HttpRequest) -> HttpResponse:
    return _page(request, "duplicates/merges.html", standing_merges())


@require_safe
@moderator_page
def rejections(request: HttpRequest) -> HttpResponse:
    return _page(request, "duplicates/rejections.html", standing_rejections())


def _page(request: HttpRequest, template: str, rows: QuerySet[Any]) -> HttpResponse:
    shown, next_after = newest_page(request, rows)
    context = {"rows": shown, "next_after": next_after, "here": request.get_full_path()}
    return render_with_receipt(request, template, context)
