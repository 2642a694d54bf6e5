"""The little that happens inside an action's own transaction, however many followers there are."""

from typing import Any

from forum import tasks
from forum.actions.following import follow_by_default
from forum.errands import leave_errand
from forum.inbox.events import matters
from forum.models import Event, User

WRITING = {Event.Kind.ASKED, Event.Kind.ANSWERED, Event.Kind.COMMENTED}


def on_event_recorded(*, event: Event, **kwargs: Any) -> None:
    if event.actor and event.actor.kind == User.Kind.IMPORTED:
        return  # the samples are being loaded
    if event.kind in WRITING and event.actor and event.post:
        follow_by_default(user=event.actor, question=event.post.question)
    if matters(event):
        leave_errand(tasks.notify, event)
