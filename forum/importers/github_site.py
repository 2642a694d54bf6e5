"""Fetches a repository's issues through GitHub's REST API."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from forum.importers import github
from forum.importers.client import Client, Page, origin_of
from forum.importers.context import Context
from forum.importers.fields import Fields
from forum.importers.records import Item, Problem, Unreadable

API = "https://api.github.com"
# /acme/trainer, /acme/trainer.git, /repos/acme/trainer/issues, /acme/trainer/issues/12
REPOSITORY = re.compile(
    r"(?P<api>(?:/api/v3)?/repos)?/(?P<name>[\w.-]+/[\w.-]+?)(?:\.git)?(?:/issues(?:/(?P<issue>\d+))?)?/?"
)


def first_pages(url: str) -> list[str]:
    """Where the issues at this address would be listed, if it is a repository's."""
    parts, origin = urlsplit(url), origin_of(url)
    found = REPOSITORY.fullmatch(parts.path)
    if not found:
        return []
    if parts.hostname in ("github.com", "www.github.com"):
        roots = [f"{API}/repos"]
    elif found["api"]:
        roots = [origin + found["api"]]
    else:
        roots = [f"{origin}/api/v3/repos", f"{origin}/repos"]
    # Oldest first, so that an issue that is opened meanwhile moves no other to a later page.
    which = f"/{found['issue']}" if found["issue"] else "?state=all&per_page=100&direction=asc"
    return [f"{root}/{found['name']}/issues{which}" for root in roots]


def is_listing(page: Page) -> bool:
    return isinstance(page.data, list) or (isinstance(page.data, dict) and "number" in page.data)


def read(first: Page, client: Client, context: Context) -> Iterator[Item]:
    issues = first.url.partition("?")[0].rpartition("/issues")[0] + "/issues"
    for value in _records(first, client):
        context.progress("Fetching issues", None)
        where = issues
        try:
            issue = Fields(value)
            where = f"{issues}/{issue.id('number')}"
            if issue["comments"] and _needs_comments(issue, context):
                given = issue.link("comments_url")
                url = given if origin_of(given) == origin_of(issues) else f"{where}/comments"
                comments = _records(client.get(f"{url}{'&' if '?' in url else '?'}per_page=100"), client)
                issue = Fields({**value, "comments": list(comments)})
            yield from github.read_issue(issue, where, context)
        except Unreadable as reason:
            yield Problem(where, str(reason))


def _needs_comments(issue: Fields, context: Context) -> bool:
    if github.is_pull_request(issue) or not context.wanted(issue.names("labels")):
        return False
    held = context.held(github.issue_key(issue, context))
    return not (
        held and held.answers == issue.number("comments") and held.is_as_new_as(issue.date("updated_at"))
    )


def _records(page: Page, client: Client) -> Iterator[Any]:
    seen = set()
    while True:
        yield from page.data if isinstance(page.data, list) else [page.data]
        if not page.next or page.next in seen:
            return
        seen.add(page.next)
        page = client.get(page.next)
