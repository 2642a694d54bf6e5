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

from forum.access import access_question, listed_questions
from forum.merges import page_of
from forum.models import Post, Question
from forum.synonyms import find_tag
from forum.tags import tagged, tags_by_question
from forum.threads import read_thread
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
        items = _newest(listed_questions())
        return Channel("Newest questions", reverse("questions"), reverse("questions_feed"), items)


class Tagged(PostFeed):
    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Channel:
        tag = find_tag(kwargs["tag_name"])
        if tag is None:
            raise Http404
        items = _newest(listed_questions().filter(tagged(tag.name)))
        feed_path = reverse("tag_feed", args=[tag.name])
        return Channel(f"Questions tagged {tag.name}", tag.get_absolute_url(), feed_path, items)


class Answers(PostFeed):
    """Whoever subscribed to a question that is now merged gets the thread that shows it."""

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Channel:
        anyone = AnonymousUser()
        question = page_of(access_question(anyone, kwargs["question_id"]))
        answers = [entry.post for entry in read_thread(anyone, question).answers]
        answers.sort(key=lambda answer: answer.pk, reverse=True)
        items = [Item(answer, f"Answer to: {question.title}", tags=[]) for answer in answers[:ENTRIES]]
        feed_path = reverse("answers_feed", args=[question.pk])
        return Channel(f"Answers to: {question.title}", question.get_absolute_url(), feed_path, items)


def _newest(questions: QuerySet[Question]) -> list[Item]:
    newest = list(questions.order_by("-created_at", "-pk").values_list("pk", flat=True)[:ENTRIES])
    tags = tags_by_question(newest)
    openings = Post.objects.filter(question__in=newest, kind=Post.Kind.QUESTION).defer("body")
    openings = openings.select_related("question", "author").order_by("-question__created_at", "-question")
    return [Item(post, post.question.title, tags[post.question_id]) for post in openings]


def _as_xml(text: str) -> str:
    return NOT_XML.sub("", text)
