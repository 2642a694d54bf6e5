"""The search page."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from forum import limits
from pastes.secrets import redact
from triage.search.filters import Filters, read_constraints
from triage.search.finding import MOST_FOUND, find
from triage.search.query import LONGEST_TYPED, read_query
from unstuck.web.forms import Text
from unstuck.web.limits import SEARCHES, limited

PAGE_SIZE = 20


class SearchForm(forms.Form):
    q = Text(limit=limits.BODY, rows=2, required=False)
    tag = Text(limit=limits.TITLE, required=False, placeholder="any")
    solved = forms.NullBooleanField(
        required=False,
        label="State",
        widget=forms.Select(choices=[("", "any"), ("true", "solved"), ("false", "open")]),
    )
    type = Text(limit=limits.TITLE, required=False, label="Exception", placeholder="RuntimeError")
    framework = Text(limit=limits.TITLE, required=False, placeholder="torch")
    version = Text(limit=limits.TITLE, required=False, placeholder="torch>=2.1")
    page = forms.IntegerField(min_value=1, max_value=MOST_FOUND, required=False, widget=forms.HiddenInput)

    def clean_version(self) -> list[str]:
        return read_constraints(self.cleaned_data["version"])

    def filter_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "q"]


@csrf_exempt  # it changes nothing, and a token in the header would give every page a cookie
@require_http_methods(["GET", "HEAD", "POST"])
@limited(SEARCHES)
def search(request: HttpRequest) -> HttpResponse:
    """Forms are posted, so that a paste may be long and its secrets stay out of addresses and their logs."""
    sent = request.POST if request.method == "POST" else request.GET
    given = {name: redact(sent[name]).text for name in SearchForm.base_fields if sent.get(name, "").strip()}
    fits_an_address = all(
        len(value) <= LONGEST_TYPED and "\n" not in value.strip() for value in given.values()
    )
    if request.method == "POST" and fits_an_address:
        return redirect(f"{reverse('search')}?{urlencode(given)}")

    form = SearchForm(given)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        try:
            context |= _results(form)
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "search/search.html", context, status=400 if form.errors else 200)


def _results(form: SearchForm) -> dict[str, Any]:
    query = read_query(form.cleaned_data["q"], Filters.from_fields(form.cleaned_data))
    if not (query.text or query.filters):
        return {}
    page = form.cleaned_data["page"] or 1
    found = find(query, limit=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE)
    return {
        "query": query,
        "found": found,
        "is_capped": found.total == MOST_FOUND,
        "previous_page": page - 1,
        "next_page": page + 1 if page * PAGE_SIZE < found.total else None,
    }
