"""Finds the events that the audit log shows."""

from django.db.models import QuerySet

from forum.merges import questions_of
from forum.models import Event, Question, User
from forum.models.events import ROUTINE

EVERYTHING = "everything"


def find_events(
    *, kind: str = "", actor: User | None = None, member: User | None = None, thread: Question | None = None
) -> QuerySet[Event]:
    """`member` finds what was done to them or their posts, and `thread` includes its merged questions."""
    events = Event.objects.all()
    if kind != EVERYTHING:
        events = events.filter(kind=kind) if kind else events.exclude(kind__in=ROUTINE)
    if actor:
        events = events.filter(actor=actor)
    if thread:
        events = events.filter(question__in=list(questions_of(thread.pk).values_list("pk", flat=True)))
    if member:
        # As a union, each half has its index.
        to_them = Event.objects.filter(details__has_key="user", details__user=member.pk).values("pk")
        events = events.filter(pk__in=to_them.union(Event.objects.filter(post__author=member).values("pk")))
    return events
