"""Recognises what a web address is, and fetches its threads."""

import os
from collections.abc import Iterator
from urllib.parse import urlsplit

from forum.importers import discourse_site, github_site
from forum.importers.client import Absent, Client, origin_of
from forum.importers.context import Context
from forum.importers.records import Item, Unreadable

GITHUB_HOSTS = {"github.com", "www.github.com", "api.github.com"}


def new_client(context: Context) -> Client:
    """Each token belongs to one named site, so that one left in the environment reaches no other."""
    credentials = {}
    if token := _variable("GITHUB_TOKEN") or _variable("GH_TOKEN"):
        api = _variable("GITHUB_API_URL") or github_site.API
        credentials[origin_of(api)] = {"Authorization": f"Bearer {token}"}
    if key := _variable("DISCOURSE_API_KEY"):
        if "://" not in (site := _variable("DISCOURSE_URL")):
            raise Unreadable("set DISCOURSE_URL to the address of the site that DISCOURSE_API_KEY is for")
        username = _variable("DISCOURSE_API_USERNAME") or "system"
        credentials[origin_of(site)] = {"Api-Key": key, "Api-Username": username}
    return Client(credentials, on_wait=context.tell)


def read(url: str, context: Context) -> Iterator[Item]:
    client = new_client(context)
    repository = github_site.first_pages(url)
    is_github = urlsplit(url).hostname in GITHUB_HOSTS or "/repos/" in url
    for address in repository if is_github else [discourse_site.first_page(url), *repository]:
        try:
            page = client.get(address)
        except Absent:
            continue
        if discourse_site.is_listing(page):
            return discourse_site.read(page, client, context)
        if address in repository and github_site.is_listing(page):
            return github_site.read(page, client, context)
    if is_github:
        raise Unreadable("there is no such repository or issue. For a private one, set GITHUB_TOKEN")
    raise Unreadable("this is neither a Discourse site nor a GitHub repository")


def _variable(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise Unreadable(f"{name} holds characters that cannot be sent")
    return value
