"""GitHub's issues and comments, as its REST API or `gh` gives them."""

import re
from collections.abc import Iterator

from forum.importers.context import Context
from forum.importers.fields import Fields
from forum.importers.naming import digest, host_of, site_at, site_of
from forum.importers.records import Author, Item, Key, Message, Skipped, Thread, Unreadable

FORMAT = "github"
API_ADDRESS = re.compile(r"(https?://)(?:api\.)?([^/]+)(?:/api/v3)?/repos(/.*)")
PULL_REQUEST = re.compile(r"https?://[^/]+/[^/]+/[^/]+/pull/\d")
ISSUE_NUMBER = re.compile(r"/issues/(\d{1,20})/?$")
COMMENT_NUMBER = re.compile(r"#issuecomment-(\d{1,20})$")
# GitHub's own way to mark one: "Duplicate of #12", or the same with the issue's address.
DUPLICATE_OF = re.compile(r"^\W*duplicate of:? (?:#|(\S+)/issues/)(\d{1,20})\b", re.IGNORECASE | re.MULTILINE)
WITHDRAWN = {"spam", "abuse"}


def is_issue(record: Fields) -> bool:
    return "number" in record and not any(name in record for name in ("answers", "tags", "created"))


def is_pull_request(issue: Fields) -> bool:
    return bool(issue["pull_request"] is not None or PULL_REQUEST.match(_address(issue)))


def issue_key(issue: Fields, context: Context) -> Key:
    return Key(_source(_address(issue), context), issue.id("number"))


def read_issue(issue: Fields, where: str, context: Context) -> Iterator[Item]:
    """REST gives a count for `comments`, so whoever fetches them puts the list in its place."""
    if is_pull_request(issue):
        yield Skipped("pull requests")
        return
    key = issue_key(issue, context)
    opening = _message(issue, key)
    if not opening.url and context.site:
        opening.url = f"{context.site}/issues/{key.id}"
    comments = issue.children("comments") if isinstance(issue["comments"], list) else []
    answers = [
        _comment(each, key) for each in comments if each.text("minimizedReason").lower() not in WITHDRAWN
    ]
    is_closed = issue.text("state").lower() == "closed"
    reason = (issue.text("state_reason") or issue.text("stateReason")).lower()
    original = _original(answers, key)
    yield Thread(
        key=key,
        where=where,
        title=issue.text("title"),
        opening=opening,
        answers=answers,
        tags=issue.names("labels"),
        # Issues had no reason before 2022, and GitHub shows those as completed.
        completed=is_closed and (reason == "completed" or not (reason or original)),
        duplicate_of=original,
    )


def read_comment(comment: Fields, where: str, context: Context) -> Iterator[Item]:
    """One from a list of a repository's comments, saved apart from the issues."""
    if is_pull_request(comment):
        yield Skipped("comments on pull requests")
        return
    number = ISSUE_NUMBER.search(comment.link("issue_url"))
    if not number:
        raise Unreadable("issue_url names no issue")
    key = Key(_source(comment.link("html_url") or _page_of(comment.link("issue_url")), context), number[1])
    answers = [_comment(comment, key)]
    original = _original(answers, key)
    yield Thread(key=key, where=where, opening=None, answers=answers, duplicate_of=original, is_fragment=True)


def _source(url: str, context: Context) -> str:
    site = site_of(url) if url else site_at(context.site)
    return f"{FORMAT}:{site}" if site else FORMAT


def _address(record: Fields) -> str:
    return record.link("html_url") or _page_of(record.link("url"))


def _page_of(url: str) -> str:
    return API_ADDRESS.sub(r"\1\2\3", url)


def _comment(comment: Fields, issue: Key) -> Message:
    message = _message(comment, issue)
    # `gh` gives another kind of id than REST, but both give the address.
    number = COMMENT_NUMBER.search(message.url)
    message.id = number[1] if number else comment.id("id", required=False) or digest(message.body)
    return message


def _message(record: Fields, issue: Key) -> Message:
    url = _address(record)
    login = record.child("user" if "user" in record else "author").id("login", required=False)
    people = f"{FORMAT}:{host_of(url)}" if url else issue.source
    return Message(
        body=record.text("body"),
        author=Author(Key(people, login.lower()), login) if login else None,
        created=record.date("created_at") or record.date("createdAt"),
        score=_thumbs(record, "+1", "THUMBS_UP") - _thumbs(record, "-1", "THUMBS_DOWN"),
        url=url,
    )


def _thumbs(record: Fields, rest_name: str, gh_name: str) -> int:
    groups = (group for group in record.children("reactionGroups") if group["content"] == gh_name)
    counts = (group.child("users").number("totalCount") for group in groups)
    return record.child("reactions").number(rest_name) or sum(counts)


def _original(comments: list[Message], issue: Key) -> str:
    for comment in reversed(comments):
        found = DUPLICATE_OF.search(comment.body)
        if found and (not found[1] or found[1].lower().endswith(issue.source.partition(":")[2])):
            return found[2]
    return ""
