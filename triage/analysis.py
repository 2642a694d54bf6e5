"""Doing a requested analysis: claim it, run the engine with no row locked, and store the result if current.

A post's first attempt is short. Later ones are left to `refreshing`, which takes one process in the forum.
"""

import logging
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.functions import Now

import pastes
from forum.actions.ledger import lock_question, record
from forum.actions.tagging import suggest_tags
from forum.errands import alone_at
from forum.markup import posts as markup
from forum.models import Event, Post
from forum.waking import wake
from pastes.titling import error_line
from triage import engine
from triage.diagnosing import diagnose_question
from triage.isolation import TIME_LIMIT_SECONDS, EngineFailure, isolated
from triage.models import Report
from triage.reports import channel_of, with_html
from triage.signals import report_failed, report_stored
from triage.similar import index, neighbours
from triage.similar.profile import keys_of, profile_of

logger = logging.getLogger(__name__)

FIRST_ATTEMPT_SECONDS = 2
FIRST_PAUSE = timedelta(seconds=1)  # from the start of one attempt to the next, and doubled each time
MOST_ATTEMPTS = 8  # an outage takes one, however long it lasts
NO_RESULT = {"data": {}, "error_line": "", "fingerprint": "", "error_keys": [], "cause": "", "confidence": ""}


def version() -> str:
    """Of everything that goes into a stored report and its index entry."""
    return f"{engine.version()}-{markup.VERSION}-{index.VERSION}"


def mark_pending(post_id: int, *, urgent: bool = True) -> None:
    """A result that a worker has in hand is dropped. A post's first needs its thread's lock."""
    renewed = Report.objects.filter(post=post_id).update(
        status=Report.Status.PENDING,
        generation=F("generation") + 1,
        attempts=0,
        requested_at=Now(),
        due_at=Now(),
        is_urgent=urgent or Q(status=Report.Status.PENDING, is_urgent=True),  # someone may still be waiting
    )
    if not renewed:
        Report.objects.create(post_id=post_id, is_urgent=urgent)


def due_reports() -> QuerySet[Report]:
    return Report.objects.filter(status=Report.Status.PENDING, due_at__lte=Now())


def due_posts(*, urgent: bool = True) -> QuerySet[Report, int]:
    """Newest first. Someone is waiting for the urgent ones."""
    return due_reports().filter(is_urgent=urgent).order_by("-pk").values_list("pk", flat=True)


def new_posts() -> QuerySet[Report, int]:
    """Urgent and not yet tried. The latest comes first, so no run of bad posts is ever ahead of it."""
    return due_posts().filter(attempts=0).order_by("-due_at")


def analyse_new_posts(seconds: float) -> bool:
    """Returns whether it ran out of time before it ran out of posts."""
    deadline = time.monotonic() + seconds
    taken: list[int] = []
    while post_id := new_posts().exclude(pk__in=taken).first():
        if time.monotonic() > deadline:
            return True
        taken.append(post_id)
        analyse_post(post_id)
    return False


def analyse_post(post_id: int) -> None:
    """Does nothing unless the post is due. The claim ends with its connection, as when a worker dies."""
    claim = due_reports().defer("data").filter(pk=post_id).first()
    if claim is None:
        return
    with alone_at(f"report {post_id} {claim.generation}") as is_ours:
        if is_ours and claim.attempts >= MOST_ATTEMPTS:
            _give_up(claim)
        elif is_ours and _count_attempt(claim):
            _attempt(claim)


def read_answer(answer: Post, *, seconds: float = FIRST_ATTEMPT_SECONDS) -> dict[str, Any]:
    """The fields of its report. An answer is given no causes: the errors that it quotes are for the index."""
    return _result(*isolated(pastes.errors_in, answer.body, seconds=seconds))


def _still_wanted(claim: Report) -> QuerySet[Report]:
    return Report.objects.filter(pk=claim.pk, generation=claim.generation, status=Report.Status.PENDING)


def _count_attempt(claim: Report) -> bool:
    """First, so that a post which kills its worker runs out of them. False if another process just did."""
    untouched = _still_wanted(claim).filter(attempts=claim.attempts)
    pause = FIRST_PAUSE * (1 << claim.attempts)
    claim.attempts += 1
    return bool(untouched.update(attempts=claim.attempts, due_at=Now() + pause))


def _attempt(claim: Report) -> None:
    """Only the engine's own failure is held against the post. Any other may be an outage."""
    is_first = claim.attempts == 1
    try:
        post = Post.objects.select_related("question").defer("body_html").get(pk=claim.pk)
        analyse = _analyse_question if post.is_question else _analyse_answer
        analyse(claim, post, FIRST_ATTEMPT_SECONDS if is_first else TIME_LIMIT_SECONDS)
    except EngineFailure as failure:
        logger.error("Attempt %s to analyse post %s failed. %s", claim.attempts, claim.pk, failure)
        if not is_first:
            _give_up(claim)
    except Exception:
        logger.exception("Attempt %s to analyse post %s broke off", claim.attempts, claim.pk)
    else:
        if post.is_question and claim.is_urgent:
            neighbours.compare(post.question_id)


def _analyse_question(claim: Report, post: Post, seconds: float) -> None:
    """Locks the thread, to store."""
    started = time.monotonic()
    diagnosis = diagnose_question(post, seconds=seconds)
    profile = profile_of(diagnosis, title=post.question.title, body=post.body)
    embedding = index.embed_question(post.question_id, profile.gist)
    first = diagnosis.causes[0] if diagnosis.causes else None
    result = _result(diagnosis.reading.errors, diagnosis.reading.error) | {
        "data": _written_if_changed(with_html(diagnosis.as_report())),
        "cause": first.id if first else "",
        "confidence": first.confidence if first else "",
    }
    spent = time.monotonic() - started
    with transaction.atomic():
        question = lock_question(post.question_id)
        if _still_wanted(claim).update(**result):
            suggest_tags(question, profile.frameworks)
            index.index_question(question, profile, embedding)
            _announce(claim, post, spent)


def _analyse_answer(claim: Report, post: Post, seconds: float) -> None:
    """Locks the thread, to store."""
    started = time.monotonic()
    result = read_answer(post, seconds=seconds)
    spent = time.monotonic() - started
    with transaction.atomic():
        question = lock_question(post.question_id)
        if _still_wanted(claim).update(**result):
            index.index_answers(question)
            _announce(claim, post, spent)


def _result(errors: Sequence[pastes.Error], main: pastes.Error | None) -> dict[str, Any]:
    return {
        "status": Report.Status.DONE,
        "engine_version": version(),
        "analysed_at": Now(),
        "error_line": error_line(main),
        "fingerprint": pastes.fingerprint(main) if main else "",
        "error_keys": keys_of(errors, main=main),
    }


def _written_if_changed(data: dict[str, Any]) -> Case:
    """PostgreSQL keeps a large value outside its row, and copies it only when it is given a new one."""
    new = Value(data, output_field=Report._meta.get_field("data"))
    return Case(When(data=new, then="data"), default=new)


def _announce(claim: Report, post: Post, seconds: float) -> None:
    wake(channel_of(claim.pk))
    report_stored.send(None, claim=claim, seconds=seconds)
    if claim.is_urgent:
        record(Event.Kind.TRIAGED, actor=None, post=post)


def _give_up(claim: Report) -> None:
    """The version is noted, so that only a newer one tries again unasked."""
    keeps_result = not claim.is_urgent and claim.analysed_at  # which is of the same text
    fields = {} if keeps_result else NO_RESULT
    if _still_wanted(claim).update(status=Report.Status.FAILED, engine_version=version(), **fields):
        wake(channel_of(claim.pk))
        report_failed.send(None, claim=claim)
        if not keeps_result:
            _index_unread(claim)


@transaction.atomic
def _index_unread(claim: Report) -> None:
    """Locks the thread, which search then finds by its words. Last, in case this is what the post breaks."""
    post = Post.objects.only("question", "kind").get(pk=claim.pk)
    question = lock_question(post.question_id)
    if Report.objects.filter(pk=claim.pk, status=Report.Status.FAILED).exists():
        (index.index_unread if post.is_question else index.index_answers)(question)
