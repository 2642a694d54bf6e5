"""What the moderation views share."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from forum.pace import TooFast
from unstuck.web.errors import as_refusal
from unstuck.web.lists import page_start

PAGE_SIZE = 30

Row = TypeVar("Row", bound=Model)


def form_page(
    request: HttpRequest,
    template: str,
    form_class: Callable[..., Form],
    act: Callable[..., HttpResponse],
    **context: Any,
) -> HttpResponse:
    """Shows the form until `act`, which takes its fields, succeeds."""
    form = context["form"] = form_class(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return act(**form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        except TooFast as refusal:
            form.add_error(None, str(refusal))
            return as_refusal(render(request, template, context), refusal)
    return render(request, template, context, status=400 if form.is_bound else 200)


def newest_page(request: HttpRequest, rows: QuerySet[Row]) -> tuple[list[Row], int | None]:
    """The page that the request asks for, and the key that the next one starts after."""
    if (after := page_start(request)) is not None:
        rows = rows.filter(pk__lt=after)
    found = list(rows.order_by("-pk")[: PAGE_SIZE + 1])
    return found[:PAGE_SIZE], found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None
