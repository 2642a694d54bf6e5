"""Reading reports: a question's stored one, or one made on the spot for text that is not stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, Func, JSONField, QuerySet
from django.db.models.functions import JSONArray

import pastes
from forum.arrays import among
from forum.markup.posts import render_markdown, render_post
from forum.models import Post, Question
from forum.prepared import prepared
from pastes.secrets import SecretKind, redact
from triage import engine
from triage.diagnosing import diagnose_draft
from triage.models import Report, Verdict
from triage.similar.index import BULKY
from triage.similar.neighbours import ThreadSearch
from triage.similar.profile import profile_of
from triage.similar.ranking import Search


@dataclass(frozen=True)
class Findings:
    """A report in the API's shape, and the search for threads like its post."""

    status: str
    report: dict[str, Any]
    search: Search
    generation: int = 0
    corrected: bool = False
    verdicts: Sequence[Sequence[Any]] = ()  # each a cause, a voter's id, and whether they found it right
    awaits_comparing: bool = False  # in the background, so its similar threads would take a search
    has_failed_answers: bool = False


@dataclass(frozen=True)
class Draft:
    """Text that was analysed but not stored, with its secrets taken out."""

    body: str
    error: pastes.Error | None
    secrets: tuple[SecretKind, ...]
    findings: Findings


def findings_for(question: Question) -> Findings:
    [stored] = _report_on(question.pk)
    stored.post.question.opening = stored.post
    entry = getattr(stored.post.question, "index_entry", None)
    correction = getattr(stored.post.question, "correction", None)
    return Findings(
        status=stored.status,
        report=stored.data or _blank_report(),
        search=ThreadSearch(question, entry),
        generation=stored.generation,
        corrected=bool(correction and (correction.facts or correction.error)),
        verdicts=stored.verdicts,
        awaits_comparing=bool(entry and not entry.is_compared and not stored.is_urgent),
        has_failed_answers=stored.has_failed_answers,
    )


def is_settled(post_id: int) -> bool:
    return not Report.objects.filter(post=post_id, status=Report.Status.PENDING).exists()


def channel_of(post_id: int) -> str:
    """Woken when the post's analysis is done, or given up."""
    return f"report {post_id}"


def search_like(*, title: str, body: str) -> Search:
    """For a draft whose diagnosis will not be shown."""
    title, body = redact(title).text, redact(body).text
    return Search(profile_of(diagnose_draft(title=title, body=body), title=title, body=body))


def examine_draft(*, body: str, title: str = "") -> Draft:
    safe_title, safe_body = redact(title), redact(body)
    diagnosis = diagnose_draft(title=safe_title.text, body=safe_body.text)
    search = Search(profile_of(diagnosis, title=safe_title.text, body=safe_body.text))
    findings = Findings(Report.Status.DONE, with_html(diagnosis.as_report()), search)
    return Draft(
        body=safe_body.text,
        error=diagnosis.reading.error,
        secrets=tuple(dict.fromkeys([*safe_title.kinds, *safe_body.kinds])),
        findings=findings,
    )


def error_lines(question_ids: list[int]) -> dict[int, str]:
    return dict(_error_lines(question_ids))


def with_html(report: dict[str, Any]) -> dict[str, Any]:
    """Causes are written in Markdown, which is rendered once here rather than on each view."""
    for cause in report["causes"]:
        render = render_post if "taught_from" in cause else render_markdown  # a person wrote a taught one
        cause["explanation_html"] = render(cause["explanation"])
        cause["fix_html"] = render(cause["fix"])
    return report


@prepared
def _report_on(question_id: int) -> QuerySet[Any]:
    verdicts = Verdict.objects.filter(question=question_id).values_list(
        JSONArray("cause", "voter", "is_right")
    )
    report = Report.objects.select_related("post__question__index_entry", "post__question__correction")
    report = report.defer("post__body_html", *(f"post__question__index_entry__{name}" for name in BULKY))
    report = report.filter(post__question=question_id, post__kind=Post.Kind.QUESTION)
    answers = Report.objects.filter(
        post__question=question_id, post__kind=Post.Kind.ANSWER, post__deleted_at=None
    )
    return report.annotate(
        verdicts=Func(ArraySubquery(verdicts), function="to_jsonb", output_field=JSONField()),
        has_failed_answers=Exists(answers.filter(status=Report.Status.FAILED)),
    )


@prepared
def _error_lines(question_ids: list[int]) -> QuerySet[Report, tuple[int, str]]:
    reports = Report.objects.filter(among("post__question", question_ids), post__kind=Post.Kind.QUESTION)
    return reports.values_list("post__question", "error_line")


def _blank_report() -> dict[str, Any]:
    return engine.Diagnosis(pastes.read(""), causes=()).as_report() | {"missing": []}
