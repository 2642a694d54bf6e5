"""Fetches pages as a browser does, or calls the API as a bot does."""

import gzip
import json
import time
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode

from bench.data import ADMIN, MEMBER
from bench.forums import Forum
from unstuck.home import SetupError
from unstuck.stack.listening import Listener

PATIENCE_SECONDS = 60
CSRF_TOKEN = "bench" * 6 + "12"  # Django asks only that the cookie and the header agree


class Who(StrEnum):
    VISITOR = "visitor"
    MEMBER = "member"
    ADMIN = "admin"
    BOT = "bot"


@dataclass(frozen=True)
class Request:
    path: str
    body: bytes | None = None  # makes it a POST
    content_type: str = ""


def form(path: str, **fields: str) -> Request:
    return Request(path, urlencode(fields).encode(), "application/x-www-form-urlencoded")


def call(route: str, **fields: Any) -> Request:
    return Request(f"/api/v1/{route}", json.dumps(fields).encode(), "application/json")


@dataclass(frozen=True)
class Reply:
    status: int
    seconds: float
    sent: bytes  # the body, as it travelled
    headers: list[tuple[str, str]]

    @property
    def text(self) -> str:
        is_packed = ("Content-Encoding", "gzip") in self.headers
        return (gzip.decompress(self.sent) if is_packed else self.sent).decode(errors="replace")


class Failure(SetupError):
    """A figure from a page that failed would mean nothing."""


@dataclass(frozen=True)
class Visitor:
    listener: Listener
    cookies: str = ""
    token: str = ""

    def fetch(self, request: Request) -> Reply:
        """On a new connection, as a proxy would make. A redirect is followed, and timed too."""
        started = time.perf_counter()
        reply = self.send(request)
        if reply.status in (301, 302) and request.body is None:
            location = dict(reply.headers)["Location"]
            if "/accounts/" not in location:  # to the sign-in page would be a failure
                reply = self.send(Request(location.partition("#")[0]))
        if reply.status not in (200, 201):
            raise Failure(f"{request.path[:200]} answered {reply.status}.")
        return Reply(reply.status, time.perf_counter() - started, reply.sent, reply.headers)

    def send(self, request: Request) -> Reply:
        headers = {"Accept-Encoding": "gzip", "Cookie": self.cookies}
        if request.body is not None:
            headers["Cookie"] = f"csrftoken={CSRF_TOKEN}; {self.cookies}"
            headers |= {"Content-Type": request.content_type, "X-CSRFToken": CSRF_TOKEN}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        started = time.perf_counter()
        try:
            with closing(
                HTTPConnection(self.listener.host, self.listener.port, PATIENCE_SECONDS)
            ) as connection:
                connection.request(
                    "GET" if request.body is None else "POST", request.path, request.body, headers
                )
                reply = connection.getresponse()
                body = reply.read()
        except (OSError, HTTPException) as error:
            raise Failure(f"{request.path[:200]} did not answer: {error!r}") from error
        return Reply(reply.status, time.perf_counter() - started, body, reply.getheaders())


def admit_visitors(forum: Forum) -> dict[Who, Visitor]:
    password = forum.output_of("bench.data", "admit")
    return {
        Who.VISITOR: Visitor(forum.listener),
        Who.MEMBER: _sign_in(forum.listener, MEMBER, password),
        Who.ADMIN: _sign_in(forum.listener, ADMIN, password),
        Who.BOT: Visitor(forum.listener, token=forum.output_of("unstuck", "token", "bench-bot", "--days=1")),
    }


def _sign_in(listener: Listener, username: str, password: str) -> Visitor:
    reply = Visitor(listener).send(form("/accounts/login/", login=username, password=password))
    cookies = SimpleCookie()
    for name, value in reply.headers:
        if name == "Set-Cookie":
            cookies.load(value)
    if "sessionid" not in cookies:
        raise Failure(f"{username} could not sign in.")
    return Visitor(listener, cookies=f"sessionid={cookies['sessionid'].value}")
