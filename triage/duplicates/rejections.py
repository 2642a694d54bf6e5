"""Reads which threads moderators have kept apart."""

from collections.abc import Collection

from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce

from forum.arrays import among
from forum.models import Question
from triage.models import Rejection


def thread_at(path: str) -> Coalesce:
    """`thread_id` in a query, of the question at a path such as `other__`."""
    return Coalesce(f"{path}merged_root", f"{path}pk", output_field=BigIntegerField())


def threads_by_question(thread_ids: Collection[int]) -> dict[int, int]:
    """These threads' own questions and all that are merged into them, each with its thread."""
    merged = Question.objects.filter(among("merged_root", thread_ids)).values_list("pk", thread_at(""))
    return {thread_id: thread_id for thread_id in thread_ids} | dict(merged)


def rejections_among(thread_ids: Collection[int]) -> dict[tuple[int, int], Rejection]:
    """By pair of threads, both ways."""
    thread_of = threads_by_question(thread_ids)
    rejections = Rejection.objects.filter(among("question", thread_of), among("other", thread_of))
    return {
        (thread_of[rejection.question_id], thread_of[rejection.other_id]): rejection
        for rejection in rejections.select_related("moderator")
        if thread_of[rejection.question_id] != thread_of[rejection.other_id]
    }
