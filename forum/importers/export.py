"""Writes what anyone may read as the records that `jsonl` reads."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, TypeAlias

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from forum.access import visible_posts, visible_questions
from forum.importers.jsonl import TAG_STATES, VERSION
from forum.importers.matching import key_of
from forum.merges import Tree
from forum.models import Post, Question, TagLink, User
from forum.models.sources import Identity
from forum.uploads import ADDRESS

Record: TypeAlias = dict[str, Any]

QUESTIONS_AT_ONCE = 100
OWN_IMAGE = re.compile(rf"(?<=\]\(){ADDRESS.pattern}")  # ](/uploads/NAME.png)


def public_questions() -> QuerySet[Question]:
    return visible_questions(AnonymousUser())


def export_threads() -> Iterator[Record]:
    """One record a question, merged or not, the first posted first."""
    own = Identity.objects.get_or_create(pk=1)[0].source
    questions = public_questions().select_related("merged_into", "merged_choice").order_by("pk")
    after = 0
    while batch := list(questions.filter(pk__gt=after)[:QUESTIONS_AT_ONCE]):
        yield from _Batch(batch, own).records()
        after = batch[-1].pk


class _Batch:
    def __init__(self, questions: list[Question], own: str) -> None:
        self.questions = questions
        self.own = own
        self.posts: dict[tuple[int, int | None], list[Post]] = defaultdict(list)
        posts = visible_posts(AnonymousUser()).filter(question__in=questions).defer("body_html")
        for post in posts.select_related("author").order_by("pk"):
            self.posts[post.question_id, post.parent_id].append(post)
        self.links: dict[int, list[TagLink]] = defaultdict(list)
        for link in TagLink.objects.filter(question__in=questions).select_related("tag").order_by("pk"):
            self.links[link.question_id].append(link)

    def records(self) -> Iterator[Record]:
        for question in self.questions:
            posts = self.posts[question.pk, None]
            # There is none if the question was deleted a moment ago.
            if opening := next((post for post in posts if post.is_question), None):
                yield self.thread(question, opening, [post for post in posts if post.is_answer])

    def thread(self, question: Question, opening: Post, answers: list[Post]) -> Record:
        links, choice = self.links[question.pk], question.merged_choice
        return {
            "unstuck_export": VERSION,
            **self.key(question),
            "title": question.title,
            **self.message(opening, question),
            "created": _iso(question.asked_at),
            "tags": [link.tag.name for link in links if link.state != TagLink.State.REMOVED],
            **{
                f"{state}_tags": [each.tag.name for each in links if each.state == state]
                for state in TAG_STATES
            },
            "answers": [
                {**self.reply(answer, question), "accepted": answer.pk == question.own_choice_id}
                for answer in answers
            ],
            "closed_as_completed": question.closed_as_completed,
            "closed_at": _iso(question.closed_at),
            "closed_reason": question.closed_reason if question.closed_at else "",
            "locked_at": _iso(question.locked_at),
            "duplicate_of": question.duplicate_of_source_id or None,
            "merged_into": self.key(target) if (target := _public_target(question)) else None,
            "lends_answer": question.lends_answer,
            "accepted_from_duplicate": self.key(choice) if choice and not choice.deleted_at else None,
        }

    def reply(self, post: Post, question: Question) -> Record:
        return {**self.key(post), **self.message(post, question)}

    def message(self, post: Post, question: Question) -> Record:
        post.question = question
        record: Record = {
            "body": _with_whole_image_addresses(post.body),
            "author": self.author(post.author),
            "created": _iso(post.created_at),
            "score": post.score,
            "url": (post.source_url if post.source else settings.SITE_URL + post.get_absolute_url()) or None,
            "licence": post.licence or None,
        }
        if not post.is_comment:
            record["comments"] = [self.reply(each, question) for each in self.posts[question.pk, post.pk]]
        return record

    def author(self, user: User | None) -> Record | None:
        if user is None or user.kind == User.Kind.DELETED:
            return None
        return {**self.key(user), "name": str(user)}

    def key(self, row: Question | Post | User) -> Record:
        return key_of(row, self.own)._asdict()


def _public_target(question: Question) -> Question | None:
    """What it is merged into or, if that is deleted, the next question up the chain."""
    if question.merged_into is None or question.merged_into.deleted_at is None:
        return question.merged_into
    above = reversed(Tree(question.thread_id).path_to(question)[:-1])
    return next((each for each in above if each.deleted_at is None), None)


def _with_whole_image_addresses(body: str) -> str:
    """An export holds no files, so they go on being shown from here."""
    return OWN_IMAGE.sub(lambda found: settings.SITE_URL + found[0], body)


def _iso(date: datetime | None) -> str | None:
    return date.isoformat().replace("+00:00", "Z") if date else None
