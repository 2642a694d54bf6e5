"""Names each request, so that its log lines, its tasks' log lines and its error page can be matched."""

import re
import secrets
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from celery import Task
from django.http import HttpRequest, HttpResponse

HEADER = "X-Request-ID"
# What proxies make, such as a UUID or 32 hexadecimal digits. Nothing in it means anything to a log or page.
WELL_FORMED = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{7,63}")

_current = ContextVar("request_id", default="")


def current_id() -> str:
    """Empty outside a request, and in a task that no request caused."""
    return _current.get()


def name_requests(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """The id lasts until `request_finished`, as Django logs and streams after the middleware has returned."""

    def middleware(request: HttpRequest) -> HttpResponse:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        request_id = given if WELL_FORMED.fullmatch(given) else secrets.token_hex(8)
        _current.set(request_id)
        response = get_response(request)
        response[HEADER] = request_id
        return response

    return middleware


def send_with_task(*, headers: dict[str, Any], **kwargs: Any) -> None:
    headers["request_id"] = current_id()


def take_from_task(*, task: "Task[Any, Any]", **kwargs: Any) -> None:
    _current.set(task.request.get("request_id") or "")


def forget(**kwargs: Any) -> None:
    _current.set("")
