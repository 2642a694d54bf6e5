"""A page with one form, which calls one action."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from unstuck.web.errors import as_refusal


def form_page(
    request: HttpRequest,
    template: str,
    form_class: Callable[..., Form],
    act: Callable[..., HttpResponse],
    **context: Any,
) -> HttpResponse:
    """Shows the form until `act`, which takes its fields, succeeds. A refusal keeps what was typed."""
    form = context["form"] = form_class(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return act(**form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        except PermissionDenied as refusal:
            form.add_error(None, str(refusal))
            return as_refusal(render(request, template, context), refusal)
    return render(request, template, context, status=400 if form.is_bound else 200)
