"""Which taught causes a post gets, and which posts a taught cause reaches."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, Q, QuerySet
from django.http import Http404
from django.urls import reverse

import pastes
from forum.access import listed_questions
from forum.arrays import among
from forum.models import Post, Question, Visitor
from forum.permissions import is_moderator
from pastes.titling import error_line
from triage.causes import Cause, Confidence
from triage.models import IndexEntry, TaughtCause
from triage.models.teaching import ID_PREFIX
from triage.similar.profile import MOST_ERRORS
from triage.similar.reaching import has_all
from triage.similar.terms import names_in, number_of
from triage.teaching import phrases
from triage.teaching.examples import current_fingerprint, fingerprint_of, reader_version

CAUSE_ID = re.compile(rf"{ID_PREFIX}([1-9]\d{{0,17}})", re.ASCII)


@dataclass(frozen=True, slots=True)
class Taught(Cause):
    """Its evidence is from the post in hand, never from the example."""

    taught_from: str = ""  # the path of the answer


def offered_causes() -> QuerySet[TaughtCause]:
    return TaughtCause.objects.filter(is_retired=False, is_paused=False)


def find_taught(cause_id: str, causes: QuerySet[TaughtCause]) -> TaughtCause | None:
    return taught_among([cause_id], causes).first()


def taught_among(cause_ids: Iterable[str], causes: QuerySet[TaughtCause]) -> QuerySet[TaughtCause]:
    numbers = [found[1] for cause_id in cause_ids if (found := CAUSE_ID.fullmatch(cause_id))]
    return causes.filter(pk__in=numbers)


def access_taught(user: Visitor, cause_id: str) -> TaughtCause:
    """Only moderators see one that is retired or paused."""
    causes = TaughtCause.objects.all() if is_moderator(user) else offered_causes()
    cause = find_taught(cause_id, causes.select_related("teacher", "answer__question", "answer__author"))
    if cause is None:
        raise Http404("There is no such cause.")
    return cause


def taught_causes_for(reading: pastes.Reading, *, is_explained: bool) -> list[Taught]:
    """The surest first, then the most specific, then the newest. One query, and one more if any matches.

    The post's other errors count too, with less confidence, unless the one that matters `is_explained`.
    """
    others = () if is_explained else reading.errors[-MOST_ERRORS:]
    errors = {fingerprint_of(error): error for error in (*others, reading.error) if error}
    possible = Q(needs_error=False) | Q(fingerprint__in=errors) | ~Q(reader_version=reader_version())
    rules = offered_causes().filter(possible).only("needs_error", "phrase", "fingerprint", "reader_version")
    evidence = {rule.pk: lines for rule in rules if (lines := _evidence_for(rule, reading.text, errors))}

    def is_sure(cause: TaughtCause) -> bool:
        return not cause.needs_error or errors.get(cause.fingerprint) is reading.error

    causes = list(TaughtCause.objects.filter(pk__in=evidence).select_related("answer"))
    causes.sort(
        key=lambda cause: (is_sure(cause), len(cause.phrase), cause.needs_error, cause.pk), reverse=True
    )
    return [worded(cause, evidence[cause.pk], is_sure=is_sure(cause)) for cause in causes]


def _evidence_for(cause: TaughtCause, text: str, errors: dict[str, pastes.Error]) -> tuple[str, ...]:
    """Empty unless the post meets every condition."""
    stated = error_line(errors.get(current_fingerprint(cause))) if cause.needs_error else ""
    if cause.needs_error and not stated:
        return ()
    if not cause.phrase:
        return (stated,)
    line = phrases.line_with(cause.phrase, text)
    if line is None:
        return ()
    return (line,) if stated in line else (stated, line)


def worded(cause: TaughtCause, evidence: tuple[str, ...], *, is_sure: bool = True) -> Taught:
    # The path has no slug, which would be a copy of the thread's title.
    thread = reverse("question", args=[cause.answer.question_id])
    return Taught(
        id=cause.cause_id,
        family=cause.family,
        confidence=Confidence.HIGH if is_sure else Confidence.MEDIUM,
        title=cause.title,
        explanation=cause.explanation,
        fix=cause.fix,
        evidence=evidence,
        taught_from=f"{thread}#post-{cause.answer_id}",
    )


def threads_matching(cause: TaughtCause) -> QuerySet[Question]:
    return listed_questions().filter(among("pk", questions_matching(cause)))


def questions_matching(cause: TaughtCause) -> list[int]:
    """Of every question, listed or not. A phrase with no error and no inner word reads them all."""
    questions = Question.objects.all()
    if cause.needs_error:
        key = current_fingerprint(cause)
        unexplained = Q(index_entry__cause="") | Q(index_entry__cause__startswith=ID_PREFIX)
        questions = questions.filter(
            Q(index_entry__error_keys__0=key) | unexplained, index_entry__error_keys__contains=[key]
        )
    if not cause.phrase:
        return list(questions.values_list("pk", flat=True))
    pattern = phrases.pattern(cause.phrase)
    askers = Q(kind=Post.Kind.QUESTION) | Q(author=F("question__author"), deleted_at=None, verdict=None)
    posts = Post.objects.filter(askers, body__regex=pattern, question__in=questions)
    if terms := [number_of(name) for name in names_in(" ".join(phrases.inner_words(cause.phrase)))]:
        holders = list(IndexEntry.objects.filter(has_all(terms)).values_list("pk", flat=True))
        questions = questions.filter(among("pk", holders))
        posts = posts.filter(among("question", holders) | Q(parent__isnull=False))  # comments are not indexed
    titled = questions.filter(title__regex=pattern)
    return list(posts.values_list("question", flat=True).union(titled.values_list("pk", flat=True)))
