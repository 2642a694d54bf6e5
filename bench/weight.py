"""What a first view weighs: the page, and every style, script and icon that it loads."""

import re
from dataclasses import dataclass
from statistics import median
from urllib.parse import urljoin

from bench.pages import Kind
from bench.visitors import Request, Visitor

KILOBYTE = 1000
# <script src="…">  <link rel="stylesheet" href="…">  import "./….js"  import("./….js")  url("…")
IN_A_PAGE = re.compile(
    r'<(?:script|img|link(?=[^<>]*rel="(?:stylesheet|icon|\w*preload)"))\b[^<>]*?\b(?:src|href)="(/[^/"][^"]*)"'
)
IN_AN_ASSET = re.compile(
    r"""(?:\b(?:import|from)[ (]*|url\()["']?((?:\./|/static/|(?<=url\(")(?!data:))[^"')#]+)"""
)


@dataclass(frozen=True)
class Weight:
    """In kilobytes, as sent."""

    median: float
    heaviest: float


class Scales:
    def __init__(self) -> None:
        self._assets: dict[str, tuple[int, set[str]]] = {}  # each one's size, and what it loads

    def weigh(self, kind: Kind, visitor: Visitor, *, count: int) -> Weight:
        sizes = [self._first_view(request, visitor) / KILOBYTE for request in dict.fromkeys(kind.take(count))]
        return Weight(median(sizes), max(sizes))

    def _first_view(self, request: Request, visitor: Visitor) -> int:
        page = visitor.fetch(request)
        # An imported post may show an image by an address of its old site.
        wanted = {path for path in IN_A_PAGE.findall(page.text) if path.startswith("/static/")}
        sizes: dict[str, int] = {}
        while wanted:
            path = wanted.pop()
            sizes[path], loaded = self._asset(path, visitor)
            wanted |= loaded - sizes.keys()
        return len(page.sent) + sum(sizes.values())

    def _asset(self, path: str, visitor: Visitor) -> tuple[int, set[str]]:
        if path not in self._assets:
            reply = visitor.fetch(Request(path))
            self._assets[path] = (
                len(reply.sent),
                {urljoin(path, each) for each in IN_AN_ASSET.findall(reply.text)},
            )
        return self._assets[path]
