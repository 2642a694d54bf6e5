"""Discourse's topics and posts, as its API gives them."""

import re
from collections.abc import Iterator

from forum.importers.context import Context
from forum.importers.fields import Fields
from forum.importers.html import HTML_IN_MARKDOWN
from forum.importers.naming import site_at
from forum.importers.records import Author, Item, Key, Message, Skipped, Thread

FORMAT = "discourse"
REGULAR_POST = 1  # not a notice such as "closed after 7 days", nor a whisper among staff
LIKE = 2
OWN_MARKUP = re.compile(r"upload://|<img |\[/(?:quote|details|code|poll|spoiler|url|img|[biu])\]|\[date=")


def is_post(record: Fields) -> bool:
    return "topic_id" in record and "post_number" in record


def topic_key(topic_id: str, site: str) -> Key:
    return Key(f"{FORMAT}:{site_at(site)}", topic_id)


def read_topic(topic: Fields, where: str, context: Context) -> Iterator[Item]:
    """A topic, or a further page of its posts."""
    if topic["archetype"] == "private_message" or topic["deleted_at"] or topic["visible"] is False:
        yield Skipped("topics that are private, unlisted or deleted")
        return
    stream = topic.child("post_stream")
    posts = sorted(stream.children("posts"), key=lambda post: post.number("post_number"))
    if posts and posts[0].number("post_number") < 1:
        raise posts[0].wrong("post_number", "1 or more")
    if (missing := len(stream.items("stream")) - len(posts)) > 0:
        yield Skipped("posts that their topic lists but does not hold", missing)
    public = [post for post in posts if _is_public(post)]
    if len(public) < len(posts):
        yield Skipped("notices, whispers and hidden posts", len(posts) - len(public))
    if not public:
        return

    site = context.site or _linked_site(topic)
    topic_id = topic.id("id", required=False) or public[0].id("topic_id")
    solutions = [topic.child("accepted_answer"), *topic.children("accepted_answers")]
    accepted = {solution.number("post_number") for solution in solutions}
    people = topic_key(topic_id, context.site).source if context.site else FORMAT
    answers = [_message(post, f"{site}/t/{topic_id}" if site else "", people, accepted) for post in public]
    opening = answers.pop(0) if public[0].number("post_number") == 1 else None
    if opening is None and posts[0].number("post_number") == 1:
        opening = Message(body="", created=posts[0].date("created_at"))  # hidden, though its replies are not

    key = Key(people, topic_id)
    if not context.site and opening and opening.created:
        key = Key(f"{FORMAT}~{opening.created.isoformat()}", topic_id)
    yield Thread(
        key=key,
        where=where,
        title=topic.text("title") or _title_in(posts[0]),
        opening=opening,
        answers=answers,
        tags=topic.names("tags"),
        is_fragment=opening is None or "title" not in topic,
    )


def read_post(post: Fields, where: str, context: Context) -> Iterator[Item]:
    return read_topic(Fields({"post_stream": {"posts": [post.values]}}), where, context)


def _is_public(post: Fields) -> bool:
    is_gone = post.flag("hidden") or post.flag("user_deleted") or post["deleted_at"]
    return (post.number("post_type") or REGULAR_POST) == REGULAR_POST and not is_gone


def _title_in(post: Fields) -> str:
    return post.text("topic_title") or post.text("topic_slug").replace("-", " ").capitalize()


def _linked_site(topic: Fields) -> str:
    """A saved topic does not name its site, but may link to another topic there."""
    links = (link.link("url") for link in topic.child("details").children("links") if link["internal"])
    return next((url.partition("/t/")[0] for url in links if "/t/" in url), "")


def _message(post: Fields, topic_url: str, people: str, accepted: set[int]) -> Message:
    number, username = post.number("post_number"), post.id("username", required=False)
    raw, cooked = post.text("raw"), post.text("cooked")
    # What the author typed keeps a paste whole, unless it has markup that only Discourse can show.
    use_cooked = cooked and (not raw or OWN_MARKUP.search(raw) or HTML_IN_MARKDOWN.search(raw))
    likes = (action.number("count") for action in post.children("actions_summary") if action["id"] == LIKE)
    return Message(
        id=post.id("id"),
        body=cooked if use_cooked else raw,
        html_base=topic_url if use_cooked else None,
        author=Author(Key(people, f"{post.number('user_id')}-{username}"), username) if username else None,
        created=post.date("created_at"),
        score=sum(likes) or post.number("like_count"),
        url=f"{topic_url}/{number}" if topic_url and number > 1 else topic_url,
        accepted=number in accepted or post.flag("accepted_answer"),
    )
