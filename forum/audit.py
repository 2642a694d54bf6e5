"""Finds the events that the audit log shows."""

from django.db.models import Q, QuerySet

from forum.members import prolific_members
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
    return _about(member, events) if member else events


def done_to(member: User) -> QuerySet[Event]:
    """To their account, and not to their posts."""
    return Event.objects.filter(_naming(member))


def _naming(member: User) -> Q:
    return Q(details__has_key="user", details__user=member.pk)  # the index needs both


def _about(member: User, events: QuerySet[Event]) -> QuerySet[Event]:
    to_them, to_theirs = _naming(member), Q(post__author=member)
    if prolific_members().filter(pk=member.pk).exists():
        return events.filter(to_them | to_theirs)  # going back from the newest soon fills a page
    # As a union, each half has its index.
    ids = Event.objects.values("pk")
    return events.filter(pk__in=ids.filter(to_them).union(ids.filter(to_theirs)))
