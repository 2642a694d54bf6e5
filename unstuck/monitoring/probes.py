"""`/healthz`, `/readyz` and `/metrics`. None waits long for a frozen server, or repeats what it said."""

import logging
import time
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from unstuck.backups.state import applied_migrations
from unstuck.middleware import Handler
from unstuck.monitoring import heartbeats, metrics, readiness
from unstuck.monitoring.heartbeats import Part
from unstuck.monitoring.patience import Answer, begin

logger = logging.getLogger(__name__)

WAIT_SECONDS = 3
NEEDED = ("database", "migrations", "static")
WANTED = (Part.WORKER.value, Part.SCHEDULER.value)


def answer_probes(get_response: Handler) -> Handler:
    """Comes early: a probe has no session, no HTTPS, and whatever Host its network calls this machine."""
    views = {"/healthz": health, "/readyz": ready}
    if settings.METRICS_TOKEN:
        views["/metrics"] = scrape

    def middleware(request: HttpRequest) -> HttpResponse:
        view = views.get(request.path.removesuffix("/"))
        if view is None:
            return get_response(request)
        response = view(request)
        response["Cache-Control"] = "no-store"
        return response

    return middleware


def health(request: HttpRequest) -> HttpResponse:
    if _can_serve(_check_site()):
        return HttpResponse("ok\n", content_type="text/plain")
    return HttpResponse("unavailable\n", status=HTTPStatus.SERVICE_UNAVAILABLE, content_type="text/plain")


def ready(request: HttpRequest) -> HttpResponse:
    """The site serves without Redis or a worker, so their loss must not take it out of a load balancer."""
    redis_is_up = _ask_redis()
    checks = _check_site() | {"redis": redis_is_up()}
    if not _can_serve(checks):
        status, word = HTTPStatus.SERVICE_UNAVAILABLE, "unavailable"
    else:
        status, word = HTTPStatus.OK, "ok" if all(checks.values()) else "degraded"
    details = {"checks": checks} if _has_token(request) or not settings.PRIVATE else {}
    return JsonResponse({"status": word, **details}, status=status)


def scrape(request: HttpRequest) -> HttpResponse:
    if not _has_token(request):
        advice = "Send UNSTUCK_METRICS_TOKEN as a bearer token.\n"
        headers = {"WWW-Authenticate": "Bearer", "Content-Type": "text/plain"}
        return HttpResponse(advice, status=HTTPStatus.UNAUTHORIZED, headers=headers)
    redis_is_up = _ask_redis()
    body = metrics.exposition(_ask_database(metrics.read_stored), redis_is_up=redis_is_up())
    return HttpResponse(body, content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _has_token(request: HttpRequest) -> bool:
    """A caller's address counts for nothing, as behind a proxy every caller seems local."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    is_offered = bool(settings.METRICS_TOKEN) and scheme.lower() == "bearer"
    return is_offered and constant_time_compare(token, settings.METRICS_TOKEN)


def _can_serve(checks: dict[str, bool | None]) -> bool:
    return all(checks[name] for name in NEEDED)


def _check_site() -> dict[str, bool | None]:
    """None stands for what cannot be known without the database."""
    unknown: dict[str, bool | None] = {"database": False, **dict.fromkeys(["migrations", *WANTED])}
    known = readiness.known_migrations()  # slow the first time, which is no fault of the database's

    def ask() -> dict[str, bool | None]:
        # Migrations of a newer release do not count against it, or an upgrade would take every server out.
        if not known.issubset(applied_migrations()):
            return {"database": True, "migrations": False}
        seen = heartbeats.sightings()
        return {"database": True, "migrations": True, **{part: seen[part].is_recent for part in WANTED}}

    return unknown | (_ask_database(ask) or {}) | {"static": readiness.has_static_files()}


def _ask_database(question: Callable[[], Answer]) -> Answer | None:
    def ask() -> Answer:
        with connection.cursor() as cursor:  # so that abandoned threads do not pile up behind a lock
            cursor.execute("SET statement_timeout = %s", [WAIT_SECONDS * 1000])
        return question()

    try:
        return begin(ask).result(WAIT_SECONDS)
    except (TimeoutError, Error) as error:
        logger.warning("A probe got no answer from the database: %r", error)
        return None


def _ask_redis() -> Callable[[], bool]:
    """Returns at once, so that the wait for Redis and the wait for the database overlap."""
    deadline = time.monotonic() + WAIT_SECONDS
    ping = begin(readiness.ping_redis)

    def is_up() -> bool:
        try:
            return ping.exception(deadline - time.monotonic()) is None
        except TimeoutError:
            return False

    return is_up
