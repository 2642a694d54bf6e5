"""What moderators have decided and can still take back, newest first."""

from django.db.models import F, QuerySet

from forum.models import Event
from triage.duplicates.rejections import thread_at
from triage.models import Rejection


def standing_merges() -> QuerySet[Event]:
    """Of a question that was merged more than once, only the event of the merge that holds."""
    merges = Event.objects.filter(kind=Event.Kind.MERGED, created_at__gte=F("question__merged_at"))
    return merges.select_related("actor", "question__merged_into").order_by("-pk")


def standing_rejections() -> QuerySet[Rejection]:
    """Each pair once, less those that a moderator has merged all the same."""
    rejections = Rejection.objects.filter(question__gt=F("other"))
    rejections = rejections.alias(thread=thread_at("question__")).exclude(thread=thread_at("other__"))
    return rejections.select_related("question", "other", "moderator").order_by("-pk")
