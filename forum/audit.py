"""Finds the events that the audit log shows."""

from django.db.models import QuerySet

from forum.merges import questions_of
from forum.models import Event, Question, User

EVERYTHING = "everything"
# What members and the forum do all day. Every other kind, a new one included, shows by default.
ROUTINE = [
    Event.Kind.ASKED,
    Event.Kind.ANSWERED,
    Event.Kind.COMMENTED,
    Event.Kind.VOTED,
    Event.Kind.TRIAGED,
    Event.Kind.JUDGED,
    Event.Kind.SWEPT,
]


def find_events(
    *, kind: str = "", actor: User | None = None, member: User | None = None, thread: Question | None = None
) -> QuerySet[Event]:
    """`member` finds what was done to them or their posts, and `thread` includes its merged questions."""
    events = Event.objects.all()
    if kind != EVERYTHING:
        events = events.filter(kind__in=[kind] if kind else [k for k in Event.Kind if k not in ROUTINE])
    if actor:
        events = events.filter(actor=actor)
    if thread:
        events = events.filter(question__in=list(questions_of(thread.pk).values_list("pk", flat=True)))
    if member:
        # As a union, each half has its index.
        to_them = Event.objects.filter(details__has_key="user", details__user=member.pk).values("pk")
        events = events.filter(pk__in=to_them.union(Event.objects.filter(post__author=member).values("pk")))
    return events
