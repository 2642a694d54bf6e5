"""Keeps stored reports in step with taught causes, and taught causes with the posts that they came from."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from forum.access import visible_posts
from forum.actions.editing import render_again
from forum.erasing import Eraser
from forum.models import Event, Post, Revision, User
from triage.analysis import mark_pending
from triage.models import Correction, Report, TaughtCause
from triage.models.teaching import ID_PREFIX
from triage.teaching.examples import anchor, fingerprint_of, read_example
from triage.teaching.matching import questions_matching

CHANGES_WHAT_IS_SEEN = {
    Event.Kind.DELETED,
    Event.Kind.HIDDEN,
    Event.Kind.RESTORED,
    Event.Kind.SPAM_REMOVED,
    Event.Kind.SPAM_RESTORED,
    Event.Kind.ACCOUNT_DELETED,
}


def spread(cause: TaughtCause) -> None:
    """Has every question analysed again that has the cause or should. One not offered is gone at once."""
    if not cause.is_offered:
        _withdraw(cause)
        return
    chosen = Correction.objects.filter(cause=cause.cause_id).values_list("question", flat=True)
    openings = Post.objects.filter(
        kind=Post.Kind.QUESTION, question__in=[*questions_matching(cause), *chosen]
    )
    _analyse_again({*openings.values_list("pk", flat=True), *_holders(cause).values_list("pk", flat=True)})


def follow_sources(*, event: Event, **kwargs: Any) -> None:
    """A cause is paused for as long as the public cannot see its answer or its example."""
    if event.kind not in CHANGES_WHAT_IS_SEEN:
        return
    public = visible_posts(AnonymousUser())
    is_seen = Exists(public.filter(pk=OuterRef("answer"))) & Exists(public.filter(pk=OuterRef("example")))
    out_of_step = TaughtCause.objects.annotate(is_seen=is_seen).filter(is_paused=F("is_seen"))
    for cause in out_of_step.order_by("pk").select_for_update(no_key=True):
        cause.is_paused = not cause.is_paused
        cause.save(update_fields=["is_paused"])
        spread(cause)


def erase_from_causes(*, post: Post, eraser: Eraser, **kwargs: Any) -> None:
    """Follows a purged secret into the causes taught from the post, and wherever those were copied."""
    taught_here = Q(answer=post) | Q(example=post)
    if post.is_question:  # an answer's example may be another question, which has been unmerged since
        taught_here |= Q(answer__question=post.question_id)
    for cause in TaughtCause.objects.filter(taught_here).order_by("pk"):
        row = TaughtCause.objects.filter(pk=cause.pk)
        eraser.rows(row, "title", "explanation", "fix", "phrase", "error")
        cause.refresh_from_db()
        reading = read_example(cause.example)
        if fingerprint_of(reading.error) == cause.fingerprint:
            anchor(cause, reading)  # the revision that it hung on may be blank now
        else:
            cause.reader_version = ""
        cause.save(update_fields=["example_revision", "error", "fingerprint", "reader_version"])
        _erase_from_fixes(cause, eraser)
        _withdraw(cause)


def erase_causes_from(*, author: User) -> None:
    """For a member who has their posts erased: a cause is a copy of those."""
    TaughtCause.objects.filter(Q(answer__author=author) | Q(example__author=author)).delete()


@receiver(pre_delete, sender=TaughtCause)
def _forget(*, instance: TaughtCause, **kwargs: Any) -> None:
    """A cause also goes when its thread does, as sample threads do."""
    _withdraw(instance)


def _erase_from_fixes(cause: TaughtCause, eraser: Eraser) -> None:
    """“This fixed it” posts the cause's text as an answer."""
    fixes = Post.objects.filter(verdict__cause=cause.cause_id)
    eraser.rows(Revision.objects.filter(post__in=fixes), "body")
    if eraser.rows(fixes, "body"):
        for fix in fixes:
            render_again(fix)
        Report.objects.filter(post__in=fixes).update(data={}, error_line="")
        _analyse_again(fix.pk for fix in fixes)


def _withdraw(cause: TaughtCause) -> None:
    """Takes it out of stored reports, which pages show until a worker gets to them."""
    reports = list(_holders(cause).order_by("pk").select_for_update(no_key=True))
    for report in reports:
        rest = [each for each in report.data["causes"] if each["id"] != cause.cause_id]
        report.data["causes"] = rest
        report.cause, report.confidence = (rest[0]["id"], rest[0]["confidence"]) if rest else ("", "")
        report.save(update_fields=["data", "cause", "confidence"])
    _analyse_again(report.pk for report in reports)


def _holders(cause: TaughtCause) -> QuerySet[Report]:
    # Taught causes always come first, so the index on the first cause finds every report that has one.
    return Report.objects.filter(cause__startswith=ID_PREFIX, data__causes__contains=[{"id": cause.cause_id}])


def _analyse_again(post_ids: Iterable[int]) -> None:
    """Takes no thread's lock, as the caller may hold one: raising a report's generation is safe without."""
    pending = Report.objects.filter(status=Report.Status.PENDING)
    # A worker that is on a post right now has read the causes as they were.
    in_hand = pending.filter(attempts__gt=0).values_list("pk", flat=True)
    awaited = set(pending.filter(is_urgent=True).values_list("pk", flat=True))
    for post_id in sorted({*post_ids, *in_hand}):
        mark_pending(post_id, urgent=post_id in awaited)
