"""Fetches from a site patiently: it waits out rate limits, and asks again after a dropped or cut reply."""

import json
import re
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, ProtocolError

from forum.importers.fields import is_web_address
from forum.importers.records import Unreadable

T = TypeVar("T")

RETRY = urllib3.Retry(total=6, connect=3, other=1, backoff_factor=0.5)
TIMEOUT = urllib3.Timeout(connect=15, read=60)
HEADERS = urllib3.make_headers(accept_encoding=True, user_agent="Unstuck importer")
MOST_REDIRECTS = 5
MOST_WAITS = 20  # for one request
USUAL_WAIT = 10
LONGEST_WAIT = 3_700  # GitHub counts by the hour
LOOPBACK = re.compile(r"localhost|127\.[\d.]+|::1")
NEXT_LINK = re.compile(r'<([^>]+)>\s*;\s*rel="?next\b')


class Absent(Unreadable):
    """The site answered, but has no such JSON for us."""


@dataclass(frozen=True)
class Page:
    url: str  # after redirects
    data: Any
    next: str | None  # from the Link header


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


class Client:
    def __init__(self, credentials: Mapping[str, Mapping[str, str]], on_wait: Callable[[str], None]) -> None:
        """`credentials` holds headers for each origin. No link or redirect takes them to another."""
        self.credentials = credentials
        self.on_wait = on_wait

    def get(self, url: str) -> Page:
        return self._fetch(url, "application/json", _page)

    def download(self, url: str, path: Path) -> None:
        def save(url: str, response: BaseHTTPResponse) -> None:
            with path.open("wb") as file:
                shutil.copyfileobj(response, file)

        self._fetch(url, "*/*", save)

    def _fetch(self, url: str, accept: str, read: Callable[[str, BaseHTTPResponse], T]) -> T:
        retry, redirects, waits = RETRY, 0, 0
        while redirects <= MOST_REDIRECTS:
            try:
                with self._request(url, accept) as response:
                    if location := response.get_redirect_location():
                        url, redirects = urljoin(url, location), redirects + 1
                    elif response.status < 300:
                        return read(url, response)
                    elif (seconds := _asked_to_wait(response)) is not None and waits < MOST_WAITS:
                        self._wait(url, seconds)
                        waits += 1
                    elif response.status >= 500:
                        raise ProtocolError(_answer(response))
                    else:
                        raise (Absent if response.status in (404, 406, 410) else Unreadable)(
                            _answer(response)
                        )
            except HTTPError as error:
                try:
                    retry = retry.increment("GET", url, error=error)
                except MaxRetryError:
                    raise Unreadable(f"gave up after several tries: {_reason(error)}") from error
                retry.sleep()
        raise Unreadable("it redirects too many times")

    def _request(self, url: str, accept: str) -> BaseHTTPResponse:
        if not is_web_address(url):
            raise Unreadable(f"{url} is not a web address")
        if urlsplit(url).password:
            raise Unreadable("an address cannot carry a password, since it would be shown as the source")
        headers = {**HEADERS, "Accept": accept, **self.credentials.get(origin_of(url), {})}
        return _pool(_proxy_for(url)).request(
            "GET", url, headers=headers, timeout=TIMEOUT, retries=False, redirect=False, preload_content=False
        )

    def _wait(self, url: str, seconds: float) -> None:
        if seconds > LONGEST_WAIT:
            raise Unreadable(f"the site asks to be left alone for {seconds / 3600:.0f} hours")
        if seconds > USUAL_WAIT:
            self.on_wait(f"{urlsplit(url).hostname} limits its rate. Waiting {seconds:,.0f} seconds.")
        time.sleep(seconds)


def _page(url: str, response: BaseHTTPResponse) -> Page:
    body = response.read()
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        if body.lstrip()[:1] in b"[{":  # with no Content-Length, nothing else shows a cut
            raise ProtocolError("the reply is cut short") from None
        raise Absent("the reply is not JSON") from None
    link = NEXT_LINK.search(response.headers.get("Link", ""))
    return Page(url, data, urljoin(url, link[1]) if link else None)


def _asked_to_wait(response: BaseHTTPResponse) -> float | None:
    """GitHub's limits may answer 403, and Discourse's may give the time only in their body."""
    if response.status not in (403, 429, 503):
        return None
    with suppress(InvalidHeader):
        if "Retry-After" in response.headers:
            return RETRY.parse_retry_after(response.headers["Retry-After"])
    reset = response.headers.get("X-RateLimit-Reset", "")
    if response.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0) + 1
    if seconds := re.search(rb'"wait_seconds":\s*(\d+)', response.data):
        return int(seconds[1])
    if b"secondary rate limit" in response.data:
        return 60
    return USUAL_WAIT if response.status == 429 else None


def _answer(response: BaseHTTPResponse) -> str:
    advice = ". It needs a valid token or API key" if response.status in (401, 403) else ""
    return f"the site answered {response.status} {response.reason}{advice}"


def _reason(error: BaseException) -> str:
    """The innermost, since urllib3 wraps it in the names of its own objects."""
    while inner := error.__cause__:
        error = inner
    return str(getattr(error, "strerror", None) or next(iter(error.args), "the connection failed"))


def _proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    if LOOPBACK.fullmatch(parts.hostname or "") or proxy_bypass(parts.netloc):
        return None
    proxies = getproxies()
    return proxies.get(parts.scheme) or proxies.get("all")


@cache
def _pool(proxy: str | None) -> urllib3.PoolManager:
    if proxy is None:
        return urllib3.PoolManager()
    address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    if address.scheme not in ("http", "https"):
        raise Unreadable(f"a {address.scheme} proxy cannot be used; set HTTPS_PROXY to an http or https one")
    headers = urllib3.make_headers(proxy_basic_auth=unquote(address.auth)) if address.auth else None
    return urllib3.ProxyManager(address.url, proxy_headers=headers)
