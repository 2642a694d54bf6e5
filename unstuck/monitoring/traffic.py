"""Counts and times requests, in memory, and writes the access log."""

import logging
import time
from contextlib import suppress
from http import HTTPMethod
from urllib.parse import quote

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse

from unstuck.callers import address_of
from unstuck.middleware import Handler
from unstuck.monitoring.patience import begin
from unstuck.monitoring.tallies import Batch, Counter, Histogram

logger = logging.getLogger("unstuck.access")

LAST_SAVE_SECONDS = 2
REQUESTS = Counter("unstuck_http_requests_total", "Requests answered.", ("route", "method", "status"))
DURATION = Histogram(
    "unstuck_http_request_duration_seconds",
    "Time from a request's reaching Django to the start of its reply.",
    (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    ("route",),
)

unsaved = Batch()  # the process's pulse saves it, so that no request waits for that


def watch_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - started
        # No label is the caller's own text, so that nobody can make the series grow without end.
        route = _route_of(request)
        method = request.method if request.method in HTTPMethod.__members__ else "other"
        unsaved.count(REQUESTS, route, str(method), str(response.status_code))
        unsaved.observe(DURATION, seconds, route)
        if logger.isEnabledFor(logging.INFO):
            # With no query, which may hold a pasted error or a sign-in's code.
            line = (address_of(request), method, quote(request.path), response.status_code, seconds * 1000)
            logger.info("%s %s %s %s %.0f ms", *line)
        return response

    return middleware


def save_before_stopping() -> None:
    """Unless that would hold up the server."""
    with suppress(TimeoutError, Error):
        begin(unsaved.save).result(LAST_SAVE_SECONDS)


def _route_of(request: HttpRequest) -> str:
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    return "static" if request.path.startswith(settings.STATIC_URL) else "none"
