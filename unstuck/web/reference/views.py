"""The API's reference, drawn from its schema."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from unstuck.api.errors import CODES
from unstuck.api.schema.document import read_schema
from unstuck.api.schema.failures import MEANINGS
from unstuck.api.schema.groups import GROUPS
from unstuck.web.reference.routes import routes_in
from unstuck.web.reference.samples import json_block


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    refusal = read_schema()["components"]["responses"]["400"]["content"]["application/json"]
    context = {
        "groups": GROUPS,
        "sections": [(group, routes_in(group)) for group in GROUPS],
        "address": f"{settings.SITE_URL}/api/v1/",
        "first_call": next(route for route in routes_in(GROUPS[0]) if route.name == "triage").call,
        "failures": [(status, CODES[status], text) for status, text in MEANINGS.items()],
        "failure": json_block(refusal["example"]),
    }
    return render(request, "reference/overview.html", context)


@require_safe
def group(request: HttpRequest, slug: str) -> HttpResponse:
    shown = next((group for group in GROUPS if group.slug == slug), None)
    if shown is None:
        raise Http404("The API has no such group of routes.")
    return render(
        request, "reference/group.html", {"groups": GROUPS, "shown": shown, "routes": routes_in(shown)}
    )
