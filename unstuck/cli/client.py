"""Calls a forum's API, within a time limit and never across a redirect."""

import json
import queue
import threading
import urllib.error
import urllib.request
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, TypeVar

from unstuck.cli.credentials import Login
from unstuck.cli.screen import one_line
from unstuck.home import SetupError

PATIENCE = 20.0  # seconds
LARGEST_REPLY = 32 * 1024 * 1024

T = TypeVar("T")


class ForumError(SetupError):
    def __init__(self, message: str, *, may_pass: bool = False) -> None:
        super().__init__(one_line(message)[:500])
        self.may_pass = may_pass  # the same request could work in a moment


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would carry the token to wherever a redirect points."""

    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


def call(
    login: Login,
    path: str,
    data: dict[str, Any] | None = None,
    *,
    read: Callable[[Any], T],
    idempotency_key: str = "",
    seconds: float = PATIENCE,
) -> T:
    """GET, or POST with `data`. `read` takes what it needs from the reply, and may trust its shape."""
    headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "unstuck"}
    if login.token:
        headers["Authorization"] = f"Bearer {login.token}"
    if idempotency_key:
        headers["Idempotency-Key"] = idempotency_key
    body = None if data is None else json.dumps(data).encode()
    request = urllib.request.Request(f"{login.url}/api/v1/{path}", body, headers)

    # A socket's own timeout covers neither the name's look-up nor a reply that trickles in.
    outcomes: queue.Queue[bytes | ForumError] = queue.Queue()
    threading.Thread(target=lambda: outcomes.put(_exchange(login, request)), daemon=True).start()
    try:
        outcome = outcomes.get(timeout=seconds)
    except queue.Empty:
        raise ForumError(f"{login.url} did not answer within {seconds:g} seconds.", may_pass=True) from None
    if isinstance(outcome, ForumError):
        raise outcome
    try:
        return read(json.loads(outcome))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ForumError(f"{login.url} does not answer like an Unstuck forum. Check the address.") from error


def _exchange(login: Login, request: urllib.request.Request) -> bytes | ForumError:
    proxies = urllib.request.ProxyHandler({} if login.is_local else None)
    try:
        with urllib.request.build_opener(_NoRedirects, proxies).open(request) as reply:
            return bytes(reply.read(LARGEST_REPLY))
    except urllib.error.HTTPError as refusal:
        return _explain(login, refusal)
    except (OSError, HTTPException, ValueError, OverflowError) as error:
        reason = getattr(error, "reason", error)
        return ForumError(
            f"Cannot reach {login.url}: {getattr(reason, 'strerror', None) or reason}.", may_pass=True
        )


def _explain(login: Login, refusal: urllib.error.HTTPError) -> ForumError:
    if refusal.code < HTTPStatus.BAD_REQUEST:
        target = refusal.headers.get("Location", "another address").partition("/api/v1/")[0]
        return ForumError(
            f"{login.url} redirects to {target}. If the forum is there, log in with that address."
        )
    may_pass = refusal.code >= HTTPStatus.INTERNAL_SERVER_ERROR
    try:
        message = str(json.loads(refusal.read(LARGEST_REPLY))["error"]["message"])
    except (OSError, HTTPException, ValueError, LookupError, TypeError, RecursionError):
        advice = "Try again later." if may_pass else "Check the address."
        return ForumError(
            f"{login.url} answered {refusal.code} {refusal.reason}. {advice}", may_pass=may_pass
        )
    if refusal.code == HTTPStatus.UNAUTHORIZED:
        message += f" Make a token on the site, and run `unstuck login {login.url}`."
    return ForumError(f"{login.url} says: {message}", may_pass=may_pass)
