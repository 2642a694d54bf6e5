"""The lists of tags: everyone's, and the moderators'."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from forum.tag_directory import find_tags, summarise
from unstuck.web.requests import moderator_page, typed_words

PAGE_SIZE = 60


@require_safe
def tags(request: HttpRequest) -> HttpResponse:
    return render(request, "tags.html", _directory(request, with_unused=False))


@require_safe
@moderator_page
def manage_tags(request: HttpRequest) -> HttpResponse:
    return render(request, "tags/manage.html", _directory(request, with_unused=True))


def _directory(request: HttpRequest, *, with_unused: bool) -> dict[str, Any]:
    part = typed_words(request)
    page = Paginator(find_tags(part, with_unused=with_unused), PAGE_SIZE).get_page(request.GET.get("page"))
    return {"part": part, "page": page, "tags": summarise(list(page))}
