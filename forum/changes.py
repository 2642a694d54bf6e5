"""The events as a feed that a reader can resume without missing one.

Ids are drawn before their transactions commit, so a lower one can appear after a higher one was read.
The feed goes by `position` instead, which an event is given only once it has committed. A long transaction
therefore holds up no other event, and nothing depends on one cluster's transaction ids.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction
from django.db.models import Case, Exists, F, Max, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.fields.json import KT

from forum.access import visible_posts, visible_questions
from forum.bylines import byline
from forum.locks import lock_named
from forum.models import Event, Post, Visitor
from forum.permissions import is_moderator
from forum.waking import wake

Kind = Event.Kind

CHANNEL = "changes"
# What anyone may hear of, with the details that they may have. A new kind is for moderators until it is here.
PUBLIC: dict[str, tuple[str, ...]] = {
    **dict.fromkeys([Kind.ASKED, Kind.ANSWERED, Kind.COMMENTED, Kind.DELETED, Kind.RESTORED, Kind.VOTED], ()),
    **dict.fromkeys([Kind.TRIAGED, Kind.RETAGGED, Kind.CORRECTED, Kind.DIAGNOSIS_CHANGED], ()),
    **dict.fromkeys([Kind.CLOSED, Kind.REOPENED, Kind.LOCKED, Kind.UNLOCKED], ()),
    **dict.fromkeys([Kind.ACCEPTED, Kind.UNACCEPTED], ("on",)),
    **dict.fromkeys([Kind.MERGED, Kind.UNMERGED], ("into",)),
    **dict.fromkeys([Kind.TAG_EDITED, Kind.TAG_RENAMED, Kind.TAGS_MERGED], ("tag", "to")),
    **dict.fromkeys([Kind.SYNONYM_ADDED, Kind.SYNONYM_REMOVED], ("tag", "to")),
    Kind.EDITED: ("revision",),
    Kind.IMPORTED: ("threads",),
}
# Anyone may know that a post went or changed, but not that moderation did it.
PUBLIC_NAMES = {Kind.HIDDEN: Kind.DELETED, Kind.PURGED: Kind.EDITED}
SIGNED = {Kind.ASKED, Kind.ANSWERED, Kind.COMMENTED, Kind.EDITED}  # the pages name who did these
KINDS = [kind.value for kind in Kind if kind != Kind.SWEPT]

# Positions start from the clock's microseconds, so none is used again after an older backup is restored.
PLACE = """
    WITH unplaced AS (SELECT id FROM forum_event WHERE position IS NULL FOR NO KEY UPDATE SKIP LOCKED),
    start AS MATERIALIZED (
        SELECT greatest(max(position), (extract(epoch FROM clock_timestamp()) * 1e6)::bigint) AS position
        FROM forum_event
    )
    UPDATE forum_event SET position = start.position + queue.number
    FROM start, (SELECT id, row_number() OVER (ORDER BY id) AS number FROM unplaced) AS queue
    WHERE forum_event.id = queue.id
"""


@dataclass(frozen=True)
class Change:
    """As much of an event as its reader may know."""

    event: Event
    kind: str
    actor: str | None
    reason: str
    details: dict[str, Any]


@dataclass(frozen=True)
class Changes:
    results: list[Change]
    cursor: int  # where to go on from
    has_more: bool


def changes_after(cursor: int, *, reader: Visitor, kinds: Collection[str] = (), limit: int) -> Changes:
    """Oldest first."""
    end = end_of_feed()
    events = _events_for(reader).filter(position__gt=cursor, position__lte=end)
    if kinds:
        events = events.filter(told_as__in=kinds)
    found = list(events.select_related("actor").order_by("position")[: limit + 1])
    shown, has_more = found[:limit], len(found) > limit
    results = [_tell(event, reader) for event in shown]
    return Changes(results, shown[-1].position if has_more else max(end, cursor), has_more)


def end_of_feed() -> int:
    """Places the events that have committed. One process does so at a time, so positions appear in order."""
    if Event.objects.filter(position=None).exists():
        with transaction.atomic(), connection.cursor() as cursor:
            lock_named(CHANNEL)
            cursor.execute(PLACE)
    return Event.objects.aggregate(end=Max("position"))["end"] or 0


def wake_readers(**_: object) -> None:
    wake(CHANNEL)


def _events_for(reader: Visitor) -> QuerySet[Any]:
    names = {} if is_moderator(reader) else PUBLIC_NAMES
    told_as = Case(
        When(kind=Kind.SWEPT, then=KT("details__change")),
        *(When(kind=kind, then=Value(name)) for kind, name in names.items()),
        default=F("kind"),
        output_field=TextField(),
    )
    events = Event.objects.annotate(told_as=told_as)
    if is_moderator(reader):
        return events
    is_visible = Exists(visible_posts(reader).filter(pk=OuterRef("post")))
    in_visible_thread = Exists(visible_questions(reader).filter(pk=OuterRef("question")))
    # A deletion is told, by ids alone, since whoever keeps a copy has to drop it.
    is_deletion = Q(told_as=Kind.DELETED) & (Q(post__kind=Post.Kind.QUESTION) | in_visible_thread)
    return events.filter(Q(post=None) | is_visible | is_deletion, told_as__in=list(PUBLIC))


def _tell(event: Any, reader: Visitor) -> Change:
    actor = byline(event.actor, reader=reader)
    if is_moderator(reader):
        return Change(event, event.told_as, actor, event.reason, event.details)
    details = {name: value for name, value in event.details.items() if name in PUBLIC.get(event.kind, ())}
    return Change(event, event.told_as, actor if event.kind in SIGNED else None, "", details)
