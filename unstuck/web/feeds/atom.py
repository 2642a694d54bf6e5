"""Atom feeds: the newest questions, a tag's, and a thread's answers."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.syndication.views import Feed
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed

from forum.access import access_question
from forum.lists import Tab, newest_in
from forum.merges import page_of
from forum.models import Post, Tag
from forum.outlines import read_outline
from forum.synonyms import find_tag
from forum.tags import tags_by_question
from unstuck.web.feeds.excerpts import absolute, portable_html

ENTRIES = 30
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # not even when escaped


@dataclass(frozen=True)
class Item:
    post: Post
    title: str
    tags: list[str]


@dataclass(frozen=True)
class Channel:
    title: str
    page_path: str
    feed_path: str
    items: list[Item]


class PostFeed(Feed[Item, Channel]):
    """Each subclass reads a Channel in `get_object`."""

    feed_type = Atom1Feed

    def title(self, channel: Channel) -> str:
        return _as_xml(f"{channel.title} · {settings.SITE_NAME}")

    def author_name(self) -> str:
        """Atom needs one for the posts whose source named none."""
        return str(settings.SITE_NAME)

    def link(self, channel: Channel) -> str:
        return absolute(channel.page_path)

    def feed_url(self, channel: Channel) -> str:
        return absolute(channel.feed_path)

    feed_guid = feed_url

    def items(self, channel: Channel) -> list[Item]:
        return channel.items

    def item_title(self, item: Item) -> str:
        return _as_xml(item.title)

    def item_description(self, item: Item) -> str:
        return _as_xml(portable_html(item.post))

    def item_link(self, item: Item) -> str:
        return absolute(item.post.get_absolute_url())

    def item_guid(self, item: Item) -> str:
        """Without the slug, so that a new title does not make a new entry."""
        return absolute(f"{reverse('question', args=[item.post.question_id])}#post-{item.post.pk}")

    def item_author_name(self, item: Item) -> str:
        return _as_xml(str(item.post.author or ""))

    def item_pubdate(self, item: Item) -> datetime | None:
        return item.post.created_at

    def item_updateddate(self, item: Item) -> datetime:
        return item.post.edited_at or item.post.created_at or item.post.question.created_at

    def item_categories(self, item: Item) -> list[str]:
        return item.tags

    def item_copyright(self, item: Item) -> str | None:
        post = item.post
        return _as_xml(f"{post.licence} {post.source_url}") if post.licence else None


class NewestQuestions(PostFeed):
    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Channel:
        items = _newest(tag=None)
        return Channel("Newest questions", reverse("questions"), reverse("questions_feed"), items)


class Tagged(PostFeed):
    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Channel:
        tag = find_tag(kwargs["tag_name"])
        if tag is None:
            raise Http404
        items = _newest(tag=tag)
        feed_path = reverse("tag_feed", args=[tag.name])
        return Channel(f"Questions tagged {tag.name}", tag.get_absolute_url(), feed_path, items)


class Answers(PostFeed):
    """Whoever subscribed to a question that is now merged gets the thread that shows it."""

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Channel:
        anyone = AnonymousUser()
        question = page_of(access_question(anyone, kwargs["question_id"]))
        newest = sorted(answer.pk for answer in read_outline(anyone, question).answers)[-ENTRIES:]
        answers = _posts().filter(pk__in=newest).order_by("-pk")
        items = [Item(answer, f"Answer to: {question.title}", tags=[]) for answer in answers]
        feed_path = reverse("answers_feed", args=[question.pk])
        return Channel(f"Answers to: {question.title}", question.get_absolute_url(), feed_path, items)


def _newest(*, tag: Tag | None) -> list[Item]:
    newest = newest_in(Tab.NEWEST, tag=tag, limit=ENTRIES)
    tags = tags_by_question(newest)
    openings = _posts().filter(question__in=newest, kind=Post.Kind.QUESTION)
    openings = openings.order_by("-question__created_at", "-question")
    return [Item(post, post.question.title, tags[post.question_id]) for post in openings]


def _posts() -> QuerySet[Post]:
    return Post.objects.select_related("question", "author").defer("body")


def _as_xml(text: str) -> str:
    return NOT_XML.sub("", text)
