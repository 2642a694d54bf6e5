"""Joins a dump's staged rows into threads."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from django.utils.text import slugify

from forum.importers.context import Context
from forum.importers.fields import Fields
from forum.importers.html import HTML_IN_MARKDOWN
from forum.importers.naming import STACK_EXCHANGE, digest, site_at, unnamed
from forum.importers.records import Author, Item, Key, Message, Problem, Thread, Unreadable
from forum.importers.stackexchange.staging import Row, Stage, tags_in

FORMAT = "stackexchange"
# Old dumps have no ContentLicense. It went by the day of posting.
LICENCES = (
    (datetime(2018, 5, 2, tzinfo=UTC), "CC BY-SA 4.0"),
    (datetime(2011, 4, 8, tzinfo=UTC), "CC BY-SA 3.0"),
    (datetime.min.replace(tzinfo=UTC), "CC BY-SA 2.5"),
)
QUESTION_LINK = re.compile(rf"//({STACK_EXCHANGE.pattern})/questions/(\d+)/([\w-]+)")


class Threads:
    def __init__(self, stage: Stage, site: str, context: Context) -> None:
        self.stage = stage
        self.context = context
        self.site = site or self._linked_site()
        self.source = f"{FORMAT}:{site_at(site)}"
        if not site:
            self.source = f"{FORMAT}~{stage.sample[0].text('CreationDate')[:40] if stage.sample else ''}"
        self.problems: list[Problem] = []

    def __iter__(self) -> Iterator[Item]:
        total = self.stage.count_questions()
        for done, row in enumerate(self.stage.rows("question")):
            self.context.progress("Importing questions", done / total)
            if opening := self._post(row, "q"):
                yield self._thread(row, opening)
            yield from self.problems
            self.problems.clear()

    def _thread(self, row: Row, opening: Message) -> Thread:
        question = row.fields
        answers = []
        for each in self.stage.rows("answer", question.number("Id")):
            if answer := self._post(each, "a"):
                answer.accepted = each.fields["Id"] == question["AcceptedAnswerId"]
                answers.append(answer)
        link = self.stage.one("original", question.number("Id"))
        return Thread(
            key=Key(self.source, question.id("Id")),
            where=row.where,
            title=question.text("Title"),
            opening=opening,
            answers=answers,
            tags=tags_in(question),
            duplicate_of=link.text("RelatedPostId")[:20] if link else "",
        )

    def _post(self, row: Row, route: str) -> Message | None:
        post_id = row.fields.number("Id")
        message = self._message(row, route, "OwnerUserId", "OwnerDisplayName")
        if message is None:
            return None
        revision = self.stage.one("markdown", post_id)
        markdown, html = revision.text("Text") if revision else "", row.fields.text("Body")
        if markdown and not (html and HTML_IN_MARKDOWN.search(markdown)):
            message.body = markdown
        else:
            message.body, message.html_base = html, message.url
        for each in self.stage.rows("comment", post_id):
            if comment := self._message(each, "posts/comments", "UserId", "UserDisplayName"):
                comment.body = each.fields.text("Text")
                message.comments.append(comment)
        return message

    def _message(self, row: Row, route: str, user_id: str, user_name: str) -> Message | None:
        fields = row.fields
        try:
            path, created = f"{route}/{fields.number('Id')}", fields.date("CreationDate")
            return Message(
                id=path,
                body="",
                author=self._author(fields, user_id, user_name),
                created=created,
                score=fields.number("Score"),
                url=f"{self.site}/{path}" if self.site else "",
                licence=fields.text("ContentLicense") or _licence_on(created),
            )
        except Unreadable as reason:
            self.problems.append(Problem(row.where, str(reason)))
            return None

    def _author(self, fields: Fields, user_id: str, user_name: str) -> Author | None:
        """A deleted account leaves only its name."""
        name, number = fields.text(user_name), fields.number(user_id)
        if not number:
            return Author(Key(self.source, digest(name)), name) if name else None
        user = self.stage.one("user", number)
        name = (user.text("DisplayName") if user else name) or unnamed(str(number))
        return Author(Key(self.source, str(number)), name)

    def _linked_site(self) -> str:
        """A dump does not name its site, but its posts link to each other there, by id and title."""
        slugs, links = {}, []
        for question in self.stage.sample:
            slugs[question["Id"]] = slugify(question.text("Title"))
            links += QUESTION_LINK.findall(question.text("Body"))
        hosts = Counter(host for host, number, slug in links if slugs.get(number) == slug)
        return f"https://{hosts.most_common(1)[0][0]}" if hosts else ""


def _licence_on(date: datetime | None) -> str:
    return next(name for start, name in LICENCES if date >= start) if date else "CC BY-SA"
