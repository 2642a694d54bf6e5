"""Unstuck's own format, one thread a record. docs/importing.md describes it, and `export` writes it."""

from collections import Counter

from forum.importers.context import Context
from forum.importers.fields import Fields
from forum.importers.naming import STACK_EXCHANGE, digest, site_at, site_of
from forum.importers.records import Author, Key, Merge, Message, Thread, Unreadable

FORMAT = "jsonl"
VERSION = 1
TAG_STATES = ("suggested", "removed")


def read_thread(record: Fields, where: str, context: Context) -> Thread:
    version = record.number("unstuck_export")
    if version > VERSION:
        raise Unreadable(f"this is version {version} of the export format; upgrade Unstuck to read it")
    if "title" not in record and "body" not in record:
        raise Unreadable("a thread needs a title or a body")
    url = record.link("url")
    site = site_of(url) if url else site_at(context.site)
    source = (record.id("source") if version else "") or (f"{FORMAT}:{site}" if site else FORMAT)
    licence = "CC BY-SA" if STACK_EXCHANGE.fullmatch(site) else ""
    reader = _Messages(source, is_export=bool(version))
    opening = reader.message(record, Message(body="", licence=licence))
    opening.comments = reader.replies(record, "comments", opening)
    answers = reader.replies(record, "answers", opening)
    merged_into = _key(record.child("merged_into"))
    return Thread(
        key=Key(source, record.id("id")),
        where=where,
        title=record.text("title"),
        opening=opening,
        answers=answers,
        tags=record.names("tags"),
        tag_states={name: state for state in TAG_STATES for name in record.names(f"{state}_tags")},
        completed=record.flag("closed_as_completed"),
        duplicate_of=record.id("duplicate_of", required=False),
        merge=Merge(merged_into, record.flag("lends_answer")) if merged_into else None,
        merged_choice=_key(record.child("accepted_from_duplicate")),
        closed=record.date("closed_at"),
        closed_reason=record.text("closed_reason"),
        locked=record.date("locked_at"),
    )


def _key(reference: Fields) -> Key | None:
    return Key(reference.id("source"), reference.text("id")) if reference.values else None


class _Messages:
    """Reads the messages of one thread."""

    def __init__(self, source: str, *, is_export: bool) -> None:
        self.source = source
        self.is_export = is_export
        self.ids: Counter[str] = Counter()

    def message(self, record: Fields, parent: Message) -> Message:
        """One that does not say where it is from is credited as its parent is."""
        return Message(
            body=record.text("body"),
            author=self.author(record),
            created=record.date("created"),
            score=record.number("score"),
            url=record.link("url") if "url" in record else parent.url,
            licence=record.text("licence") if "licence" in record else parent.licence,
        )

    def replies(self, record: Fields, name: str, parent: Message) -> list[Message]:
        replies = []
        for child in record.children(name):
            reply = self.message(child, parent)
            if self.is_export:
                reply.source, reply.id = child.id("source"), child.text("id")
            else:
                # Its text, and not its place, since a later file may list answers in another order.
                reply.id = self.unique(f"{name[0]}{child.id('id', required=False) or digest(reply.body)}")
            if name == "answers":
                reply.accepted = child.flag("accepted")
                reply.comments = self.replies(child, "comments", reply)
            replies.append(reply)
        return replies

    def unique(self, reply_id: str) -> str:
        """Two people can both write "+1"."""
        self.ids[reply_id] += 1
        return reply_id if self.ids[reply_id] == 1 else f"{reply_id}-{self.ids[reply_id]}"

    def author(self, record: Fields) -> Author | None:
        if not isinstance(record["author"], dict):
            name = record.text("author").strip()
            return Author(Key(self.source, digest(name)), name) if name else None
        author = record.child("author")
        name = author.text("name")
        source = author.id("source") if self.is_export else self.source
        return Author(Key(source, author.id("id", required=False) or digest(name)), name) if name else None
