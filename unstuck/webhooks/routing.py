"""Turns an event into a delivery for each webhook that wants it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from forum.models import Event, Question, User
from forum.synonyms import canonical_names
from forum.tags import tags_by_question
from unstuck.webhooks.models import Delivery, Topic, Webhook

TOPICS: dict[str, Topic] = {
    Event.Kind.ASKED: Topic.ASKED,
    Event.Kind.TRIAGED: Topic.TRIAGED,
    Event.Kind.ANSWERED: Topic.ANSWERED,
    Event.Kind.ACCEPTED: Topic.SOLVED,
    Event.Kind.MERGED: Topic.MERGED,
    Event.Kind.FLAGGED: Topic.FLAGGED,
}
TAGGING = {Event.Kind.TRIAGED, Event.Kind.RETAGGED, Event.Kind.EDITED}
NEW_FOR = timedelta(days=2)  # tagging an older question is tidying, and no news


def matters(event: Event) -> bool:
    if event.post is None or (event.actor and event.actor.kind == User.Kind.IMPORTED):
        return False  # the samples are being loaded
    if event.kind in TAGGING:
        return event.post.is_question and _listening().exists() and not event.post.question.source
    return event.kind in TOPICS and _listening().exists()


@transaction.atomic
def route(event: Event) -> None:
    """Locks the webhooks. Safe to repeat: a constraint drops the deliveries that were made before."""
    assert event.question, "only the events of a post matter"
    webhooks = list(_listening().select_for_update(no_key=True).order_by("pk"))
    tagged = _with_tags_of(event.question, webhooks)
    # A tag often comes after the question, from triage or a person, and its webhooks then catch up.
    wanted = [
        (earlier, webhook)
        for earlier in _before_its_tags(event)
        for webhook in tagged
        if webhook.tags and webhook.listening_since <= earlier.created_at
    ]
    if event.kind == Event.Kind.TRIAGED and not is_first_triage(event):
        # It follows every edit, and each comment by the asker, which is too often for a chat.
        tagged = [webhook for webhook in tagged if webhook.format != Webhook.Format.SLACK]
    wanted += [(event, webhook) for webhook in tagged if webhook.created_at <= event.created_at]
    deliveries = [
        Delivery(webhook=webhook, event=each, topic=topic)
        for each, webhook in wanted
        for topic in _topics_of(each)
        if topic in webhook.events
    ]
    Delivery.objects.bulk_create(deliveries, ignore_conflicts=True)


def is_first_triage(event: Event) -> bool:
    earlier = Event.objects.filter(post=event.post_id, kind=Event.Kind.TRIAGED, pk__lt=event.pk)
    return event.kind == Event.Kind.TRIAGED and not earlier.exists()


def answer_lent_by(duplicate: Question) -> int | None:
    """The thread's accepted answer, if it came with this question."""
    is_lent = duplicate.merged_into_id and duplicate.thread.accepted_answer_id == duplicate.accepted_answer_id
    return duplicate.accepted_answer_id if is_lent else None


def _topics_of(event: Event) -> list[Topic]:
    if event.kind == Event.Kind.MERGED and event.question and answer_lent_by(event.question):
        return [Topic.MERGED, Topic.SOLVED]
    return [TOPICS[event.kind]] if event.kind in TOPICS else []


def _listening() -> QuerySet[Webhook]:
    return Webhook.objects.exclude(state=Webhook.State.DISABLED)


def _with_tags_of(question: Question, webhooks: list[Webhook]) -> list[Webhook]:
    """Those that name no tag, or one of the question's, or one of the thread's that it is merged into."""
    tags = {name for names in tags_by_question([question.pk, question.thread_id]).values() for name in names}
    meanings = canonical_names(name for webhook in webhooks for name in webhook.tags)
    return [each for each in webhooks if not each.tags or tags & {meanings[name] for name in each.tags}]


def _before_its_tags(event: Event) -> list[Event]:
    """The question's earlier events that a tag given by this one should bring to a webhook."""
    if event.kind not in TAGGING:
        return []
    if is_first_triage(event):
        missed = Q(kind__in=TOPICS.keys() - {Event.Kind.TRIAGED})
    else:
        missed = Q(kind=Event.Kind.ASKED, created_at__gt=event.created_at - NEW_FOR)
    return list(Event.objects.filter(missed, question=event.question_id, pk__lt=event.pk).order_by("pk"))
