"""What the worker does about an event: it tells people, and mends the counts that the event made wrong."""

from django.db.models import Q

from forum.inbox.audience import AUDIENCES, reasons_for
from forum.inbox.reading import UNREAD, recount
from forum.inbox.telling import tell
from forum.merges import questions_of
from forum.models import Event, Notification, Question

# These make notifications vanish, or come back.
UNSETTLING = {
    Event.Kind.DELETED,
    Event.Kind.HIDDEN,
    Event.Kind.RESTORED,
    Event.Kind.ACCEPTED,
    Event.Kind.UNACCEPTED,
    Event.Kind.MERGED,
    Event.Kind.UNMERGED,
    Event.Kind.SPAM_REMOVED,
    Event.Kind.SPAM_RESTORED,
    Event.Kind.ACCOUNT_DELETED,
}


def matters(event: Event) -> bool:
    if event.kind == Event.Kind.TRIAGED:
        return event.post is not None and event.post.is_question
    return event.kind in AUDIENCES or event.kind in UNSETTLING


def act_on(event: Event) -> None:
    tell(event, reasons_for(event))
    if event.kind in UNSETTLING:
        unread = Notification.objects.filter(UNREAD, _touched_by(event))
        recount(set(unread.values_list("user", flat=True).distinct()))


def _touched_by(event: Event) -> Q:
    if event.question_id is None:  # it befell a member
        named = Question.objects.filter(posts__author=event.details.get("user", event.actor_id))
    else:
        named = Question.objects.filter(pk__in=[event.question_id, event.details.get("into")])
    questions = list(questions_of(*(each.thread_id for each in named)).values_list("pk", flat=True))
    return Q(post__question__in=questions) | Q(other__in=questions)
