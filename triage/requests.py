"""Asking for an analysis. The request is a row in PostgreSQL; the Celery task only says "look now"."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from forum.actions.ledger import lock_question
from forum.models import Event, Post, Question, User
from forum.nudging import nudge
from forum.permissions import can_post, require
from triage import tasks
from triage.analysis import mark_pending, read_answer
from triage.isolation import EngineFailure, EngineLost
from triage.models import IndexEntry, Report
from triage.similar import index


def on_post_changed(*, post: Post, **kwargs: Any) -> None:
    if not post.is_comment:
        request_analysis(post)
    # What the asker adds later is part of their question.
    if not post.is_question and (post.author_id == post.question.author_id or post.comments.exists()):
        request_analysis(post.question.opening)


def on_posts_imported(*, posts: Sequence[Post], **kwargs: Any) -> None:
    """Questions join the backlog. Answers are read at once, which costs less than keeping them as jobs."""
    new = [post for post in posts if post.is_question]
    answers = [post for post in posts if post.is_answer]
    reports = [Report(post=post, is_urgent=False) for post in new]
    Report.objects.bulk_create([*reports, *map(_report_on_imported, answers)])

    grown = {post.question_id for post in posts} - {post.question_id for post in new}
    for post_id in Post.objects.filter(question__in=grown, kind=Post.Kind.QUESTION).values_list(
        "pk", flat=True
    ):
        mark_pending(post_id, urgent=False)


def _report_on_imported(answer: Post) -> Report:
    try:
        return Report(post=answer, is_urgent=False, **read_answer(answer))
    except (EngineFailure, EngineLost):
        return Report(post=answer, is_urgent=False, attempts=1)


def on_post_purged(*, post: Post, **kwargs: Any) -> None:
    """What was derived from it goes now, and is derived again from what is left."""
    if post.is_comment:
        return
    Report.objects.filter(post=post).update(data={}, error_line="", fingerprint="", error_keys=[])
    if post.is_question:
        index.forget_question(post.question_id)
    request_analysis(post)


def on_event_recorded(*, event: Event, **kwargs: Any) -> None:
    """A thread that is solved is compared again, so that every open one like it leads there."""
    if event.kind == Event.Kind.ACCEPTED:
        IndexEntry.objects.filter(question=event.details["on"]).update(is_compared=False)
        nudge(tasks.compare, event.details["on"])


def request_analysis(post: Post) -> None:
    """The caller holds the thread's lock."""
    mark_pending(post.pk)
    nudge(tasks.analyse)


@transaction.atomic
def retry_analysis(*, actor: User, question: Question) -> None:
    """Locks the thread. Any member may ask again after a failure, which covers its answers too."""
    require(can_post(actor), "This account cannot do that.")
    question = lock_question(question.pk)
    for post in question.posts.filter(report__status=Report.Status.FAILED).only("question"):
        request_analysis(post)
