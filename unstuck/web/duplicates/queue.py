"""The queue, a pair at a time. The address holds the key of the last pair that was skipped."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from forum.access import access_question
from triage.duplicates.actions import check_listed
from triage.duplicates.links import Place
from triage.duplicates.pairs import Proposal, propose, read_queue
from unstuck.web.duplicates.comparing import comparison
from unstuck.web.duplicates.deciding import render_with_receipt
from unstuck.web.requests import moderator_page

UPCOMING = 5


@require_safe
@moderator_page
def queue(request: HttpRequest) -> HttpResponse:
    after = _place(request)
    proposals = read_queue(after=after, size=1 + UPCOMING)
    if not proposals:
        return render_with_receipt(
            request, "duplicates/queue.html", {"after": after, "here": _address(after)}
        )
    try:
        return _show(request, proposals[0], after, upcoming=proposals[1:])
    except ValidationError:  # another moderator decided while it was being read
        return redirect(_address(after))


@require_safe
@moderator_page
def pair(request: HttpRequest, duplicate_id: int, target_id: int) -> HttpResponse:
    """A pair in the direction given, where deciding leads on to the queue."""
    after = _place(request)
    duplicate, target = access_question(request.user, duplicate_id), access_question(request.user, target_id)
    try:
        check_listed(duplicate, target)
        return _show(request, propose(duplicate, target), after, upcoming=[])
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(_address(after))


def _show(
    request: HttpRequest, proposal: Proposal, after: Place | None, upcoming: list[Proposal]
) -> HttpResponse:
    context: dict[str, Any] = {
        "after": after,
        "here": _address(after),
        "skip": _address(proposal.pair.place or after),
        "upcoming": upcoming,
    }
    return render_with_receipt(request, "duplicates/queue.html", context | comparison(proposal))


def _place(request: HttpRequest) -> Place | None:
    try:
        return Place.parse(request.GET["after"]) if "after" in request.GET else None
    except ValueError:
        raise Http404 from None


def _address(after: Place | None) -> str:
    return reverse("duplicate_queue", query={"after": str(after)} if after else None)
