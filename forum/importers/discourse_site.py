"""Fetches the topics of a Discourse site, or of one category, tag or topic."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlencode, urljoin, urlsplit

from forum.importers import discourse
from forum.importers.client import Client, Page, origin_of
from forum.importers.context import Context
from forum.importers.fields import Fields
from forum.importers.records import OTHER_TAGS, Item, Problem, Skipped, Unchanged, Unreadable

POSTS_A_REQUEST = 20
# /forum, /latest, /c/help/5, /tag/cuda, /t/out-of-memory/123/4
ADDRESS = re.compile(
    r"(?P<root>.*?)"
    r"(?:/t/(?:[^/]*[^\d/][^/]*/)?(?P<topic>\d+)(?:/\w+)?|(?P<list>/(?:c|tag)/.+?)|/latest|/categories)?"
    r"(?:\.json)?/?"
)


def first_page(url: str) -> str:
    parts = _parts(url)
    root = origin_of(url) + parts["root"]
    if parts["topic"]:
        return f"{root}/t/{parts['topic']}.json?include_raw=true"
    return f"{root}{parts['list'] or '/latest'}.json"


def is_listing(page: Page) -> bool:
    return isinstance(page.data, dict) and ("topic_list" in page.data or "post_stream" in page.data)


def read(first: Page, client: Client, context: Context) -> Iterator[Item]:
    site = origin_of(first.url) + _parts(first.url)["root"]
    context = replace(context, site=site)
    if "post_stream" in first.data:
        yield from _read_topic(first, client, context)
        return
    restricted = _restricted_categories(site, client)
    seen = set()  # a pinned topic, or one that moves meanwhile, is listed twice
    for value in _listed(first, client):
        context.progress("Fetching topics", None)
        where = first.url
        try:
            listed = Fields(value)
            topic_id = listed.number("id")
            where = f"{site}/t/{topic_id}"
            if topic_id in seen:
                continue
            seen.add(topic_id)
            if listed.number("category_id") in restricted:
                yield Skipped("topics in restricted categories")
            elif "tags" in listed and not context.wanted(listed.names("tags")):
                yield Skipped(OTHER_TAGS)
            elif _is_unchanged(listed, context):
                yield Unchanged()
            else:
                yield from _read_topic(client.get(f"{where}.json?include_raw=true"), client, context)
        except Unreadable as reason:
            yield Problem(where, str(reason))


def _parts(url: str) -> re.Match[str]:
    parts = ADDRESS.fullmatch(urlsplit(url).path)
    assert parts  # every part is optional
    return parts


def _restricted_categories(site: str, client: Client) -> set[int]:
    """An API key may see staff's categories, and everything that is imported is public."""
    if origin_of(site) not in client.credentials:
        return set()
    categories = Fields(client.get(f"{site}/site.json").data).children("categories")
    return {category.number("id") for category in categories if category.flag("read_restricted")}


def _listed(page: Page, client: Client) -> Iterator[object]:
    seen = set()
    while True:
        listing = Fields(page.data).child("topic_list")
        yield from listing.items("topics")
        more = listing.text("more_topics_url")
        if not more or more in seen or not listing.items("topics"):
            return
        seen.add(more)
        page = client.get(urljoin(page.url, more))


def _is_unchanged(listed: Fields, context: Context) -> bool:
    held = context.held(discourse.topic_key(listed.id("id"), context.site))
    return bool(
        held
        and held.answers + 1 == listed.number("posts_count")
        and held.is_as_new_as(listed.date("last_posted_at"))
        and held.has_accepted == listed.flag("has_accepted_answer")
    )


def _read_topic(page: Page, client: Client, context: Context) -> Iterator[Item]:
    topic = Fields(page.data)
    url = f"{context.site}/t/{topic.number('id')}"
    stream = topic.child("post_stream")
    posts = stream.items("posts")
    present = {post.number("id") for post in stream.children("posts")}
    missing = [
        post_id for post_id in stream.items("stream") if isinstance(post_id, int) and post_id not in present
    ]
    for start in range(0, len(missing), POSTS_A_REQUEST):
        query = {"post_ids[]": missing[start : start + POSTS_A_REQUEST], "include_raw": "true"}
        more = client.get(f"{url}/posts.json?{urlencode(query, doseq=True)}")
        posts.extend(Fields(more.data).child("post_stream").items("posts"))
    yield from discourse.read_topic(topic, url, context)
