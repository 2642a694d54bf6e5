"""Failures outside any view's own handling: a page for people, and JSON under /api/."""

import sys
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import DisallowedHost, PermissionDenied
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from forum import limits
from forum.pace import TooFast
from pastes.secrets import redact
from triage.isolation import EngineFailure
from unstuck.api.errors import error_body
from unstuck.monitoring.request_ids import current_id
from unstuck.web.requests import wants_fragment

SECONDS_TO_RECOVER = 5


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = "Its admin can add this one to `UNSTUCK_ALLOWED_HOSTS`, or set `UNSTUCK_URL`."
        return failure(request, 400, "The forum goes by another name", advice)
    return failure(request, 400, "Bad request", "The request could not be read. Go back and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooFast):
        return as_refusal(failure(request, 429, "That is a lot at once", str(exception)), exception)
    return failure(request, 403, "You cannot do that", str(exception) or "Your account is not allowed to.")


def too_many_tries(request: HttpRequest) -> HttpResponse:
    """For allauth's limits, which do not say how long they last. Each lasts a minute."""
    return forbidden(
        request, TooFast("There were too many tries, and nothing was changed.", timedelta(minutes=1))
    )


def as_refusal(response: HttpResponse, refusal: PermissionDenied) -> HttpResponse:
    response.status_code = 403
    if isinstance(refusal, TooFast):
        response.status_code, response["Retry-After"] = 429, refusal.seconds
    return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and send it again. Cookies must be on."
    return failure(request, 403, "That form has expired", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 404, "Nothing here", "This address is wrong, or what was here has been deleted.")


def wrong_method(request: HttpRequest, *, allowed: str) -> HttpResponse:
    response = failure(
        request,
        405,
        "That address does not work this way",
        "Go back, and use the links and buttons on the page.",
    )
    response["Allow"] = allowed
    return response


def too_large(request: HttpRequest) -> HttpResponse:
    megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
    advice = (
        f"A request holds at most {megabytes} MB, and a post {limits.BODY:,} characters. "
        "Go back and keep the part around the error."
    )
    return failure(request, 413, "That is too large", advice)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), EngineFailure):
        advice = (
            "The fault is the forum's, and is in its log. Try a shorter part of it, or ask it as a question."
        )
        return failure(request, 500, "This text could not be diagnosed", advice)
    advice = "Try again in a moment. If it goes on, the admin can find the reason in the log."
    if isinstance(sys.exception(), OperationalError | InterfaceError):  # Django calls this while handling it
        response = failure(request, 503, "The database is out of reach", advice)
        response["Retry-After"] = SECONDS_TO_RECOVER
        return response
    return failure(request, 500, "Something went wrong on our side", advice)


def failure(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/") or wants_fragment(request):
        return JsonResponse(error_body(status, f"{title}. {advice}"), status=status)
    # Without the request, the page needs no session and so no database, which may be what failed.
    visitor = request if status in (403, 404, 405, 410, 429) else None
    unsaved = _sent_text(request) if status in (403, 404, 429, 500, 503) else ""
    context = {"title": title, "advice": advice, "status": status, "unsaved": unsaved}
    if status >= 500:
        context["request_id"] = current_id()
    page = render_to_string("failure.html", context, visitor)
    return HttpResponse(page, status=status)


def _sent_text(request: HttpRequest) -> str:
    """A post with its title, or a search."""
    fields = (request.POST.get(name) for name in ("title", "body", "q"))
    return redact("\n\n".join(filter(None, fields))).text
