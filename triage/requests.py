"""Asking for an analysis. The request is a row in PostgreSQL; the Celery task only says "look now"."""

import logging
import time
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from kombu.exceptions import OperationalError
from redis import RedisError

from forum.actions.ledger import lock_question
from forum.models import Post, Question, User
from forum.permissions import can_post, require
from triage import tasks
from triage.analysis import mark_pending
from triage.models import Report

logger = logging.getLogger(__name__)

QUIET_SECONDS = 5


def on_post_changed(*, post: Post, **kwargs: Any) -> None:
    if not post.is_comment:
        request_analysis(post)
    # What the asker adds later is part of their question.
    if not post.is_question and (post.author_id == post.question.author_id or post.comments.exists()):
        request_analysis(post.question.opening)


def on_posts_imported(*, posts: Sequence[Post], **kwargs: Any) -> None:
    Report.objects.bulk_create(Report(post=post, is_urgent=False) for post in posts if not post.is_comment)


def request_analysis(post: Post) -> None:
    """The caller holds the thread's lock."""
    mark_pending(post.pk)
    transaction.on_commit(lambda: _nudge(post.pk), robust=True)


@transaction.atomic
def retry_analysis(*, actor: User, question: Question) -> None:
    """Locks the thread. Any member may ask again after a failure."""
    require(can_post(actor), "This account cannot do that.")
    question = lock_question(question.pk)
    if Report.objects.filter(post=question.opening, status=Report.Status.FAILED).exists():
        request_analysis(question.opening)


class _Nudger:
    """Leaves a failed Redis alone for a while, so that only one post waits for it and is logged."""

    quiet_until = 0.0

    def __call__(self, post_id: int) -> None:
        if time.monotonic() < self.quiet_until:
            return
        try:
            tasks.analyse.delay(post_id)
        except (OperationalError, RedisError) as error:
            self.quiet_until = time.monotonic() + QUIET_SECONDS
            logger.warning("Redis is out of reach, so new posts wait for the worker's sweep: %s", error)


_nudge = _Nudger()
