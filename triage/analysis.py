"""Doing a requested analysis: claim it, run the engine with no lock held, and store the result if current."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

import pastes
from forum.actions.ledger import lock_question, record
from forum.actions.tagging import suggest_tags
from forum.markup import posts as markup
from forum.models import Event, Post
from forum.waking import wake
from triage import engine
from triage.diagnosing import diagnose_question
from triage.models import Report
from triage.reports import channel_of, with_html
from triage.similar import index, neighbours
from triage.similar.profile import keys_of, profile_of
from triage.titles import error_line

logger = logging.getLogger(__name__)

TIME_LIMIT_SECONDS = 20
CLAIM = timedelta(seconds=30)  # outlasts the time limit, so that a dead worker's post comes due again
RETRY_PAUSE = timedelta(seconds=3)
MOST_ATTEMPTS = 3


def version() -> str:
    """Of everything that goes into a stored report and its index entry."""
    return f"{engine.version()}-{markup.VERSION}-{index.VERSION}"


def mark_pending(post_id: int, *, urgent: bool = True) -> None:
    """A result that a worker has in hand is dropped. A post's first needs its thread's lock."""
    renewed = Report.objects.filter(post=post_id).update(
        status=Report.Status.PENDING,
        generation=F("generation") + 1,
        attempts=0,
        due_at=Now(),
        is_urgent=urgent,
    )
    if not renewed:
        Report.objects.create(post_id=post_id, is_urgent=urgent)


def due_posts(*, urgent: bool = True) -> QuerySet[Report, int]:
    """Newest first. Someone is waiting for the urgent ones."""
    return _due().filter(is_urgent=urgent).order_by("-pk").values_list("pk", flat=True)


def analyse_post(post_id: int) -> None:
    """Does nothing unless the post is due."""
    claim = _claim(post_id)
    if claim is None:
        return
    try:
        post = Post.objects.select_related("question").defer("body_html").get(pk=post_id)
        (_analyse_question if post.is_question else _analyse_answer)(claim, post)
    except Exception:
        logger.exception("Attempt %s to analyse post %s failed", claim.attempts, post_id)
        if claim.attempts >= MOST_ATTEMPTS:
            _give_up(claim)
        else:
            _still_wanted(claim).update(due_at=Now() + RETRY_PAUSE)
    else:
        if post.is_question and claim.is_urgent:
            neighbours.compare(post.question_id)


def read_answer(answer: Post) -> dict[str, Any]:
    """The fields of its report. An answer is given no causes: the errors that it quotes are for the index."""
    return _result(*pastes.errors_in(answer.body))


def _due() -> QuerySet[Report]:
    return Report.objects.filter(status=Report.Status.PENDING, due_at__lte=Now())


def _still_wanted(claim: Report) -> QuerySet[Report]:
    return Report.objects.filter(pk=claim.pk, generation=claim.generation, status=Report.Status.PENDING)


def _give_up(claim: Report) -> None:
    """The version is noted, so that only a newer one tries again unasked."""
    _still_wanted(claim).update(status=Report.Status.FAILED, engine_version=version())
    wake(channel_of(claim.pk))


@transaction.atomic
def _claim(post_id: int) -> Report | None:
    """Locks the report. Attempts are counted first, so a post that kills its worker runs out of them."""
    report = _due().select_for_update().defer("data").filter(pk=post_id).first()
    if report is None:
        return None
    if report.attempts >= MOST_ATTEMPTS:
        _give_up(report)
        return None
    report.attempts += 1
    _still_wanted(report).update(attempts=report.attempts, due_at=Now() + CLAIM)
    return report


def _analyse_question(claim: Report, post: Post) -> None:
    """Locks the thread, to store."""
    diagnosis = diagnose_question(post)
    profile = profile_of(diagnosis, title=post.question.title, body=post.body)
    embedding = index.embed(profile.gist)
    first = diagnosis.causes[0] if diagnosis.causes else None
    result = _result(diagnosis.reading.errors, diagnosis.reading.error) | {
        "data": with_html(diagnosis.as_report()),
        "cause": first.id if first else "",
        "confidence": first.confidence if first else "",
    }
    with transaction.atomic():
        question = lock_question(post.question_id)
        if _still_wanted(claim).update(**result):
            suggest_tags(question, profile.frameworks)
            index.index_question(question, profile, embedding)
            _announce(claim, post)


def _analyse_answer(claim: Report, post: Post) -> None:
    """Locks the thread, to store."""
    result = read_answer(post)
    with transaction.atomic():
        question = lock_question(post.question_id)
        if _still_wanted(claim).update(**result):
            index.index_answers(question)
            _announce(claim, post)


def _result(errors: Sequence[pastes.Error], main: pastes.Error | None) -> dict[str, Any]:
    return {
        "status": Report.Status.DONE,
        "engine_version": version(),
        "analysed_at": Now(),
        "error_line": error_line(main),
        "fingerprint": pastes.fingerprint(main) if main else "",
        "error_keys": keys_of(errors, main=main),
    }


def _announce(claim: Report, post: Post) -> None:
    wake(channel_of(claim.pk))
    if claim.is_urgent:
        record(Event.Kind.TRIAGED, actor=None, post=post)
