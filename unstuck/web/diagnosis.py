"""The diagnosis on a page: how it is laid out, how it refreshes, and how it is corrected."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.forms import IntegerField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from forum.access import access_question
from forum.tags import tags_of
from forum.throttling import throttle
from pastes.environment import display_name, display_value
from pastes.model import PLATFORM
from triage.corrections import choose_error, correct_fact, undo_corrections
from triage.models import Report
from triage.records import Tally, tally_up
from triage.reports import Findings, findings_for
from triage.requests import retry_analysis
from triage.showcase import Showcase, find_showcase
from unstuck.callers import caller_of
from unstuck.web.limits import SEARCHES
from unstuck.web.requests import MemberRequest, member_action, refusal_as_message
from unstuck.web.similar import Shown, Similar, present_similar

CHIPS_SHOWN = 10
OTHER_ERRORS_SHOWN = 20


@dataclass(frozen=True)
class Chip:
    name: str
    values: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return display_name(self.name)


@dataclass(frozen=True)
class Presented:
    findings: Findings
    report: dict[str, Any]
    own_frame: dict[str, Any] | None
    caused_by: dict[str, Any] | None
    other_errors: list[tuple[int, dict[str, Any]]]
    causes: list[tuple[dict[str, Any], Showcase | None, Tally]]
    chips: list[Chip]
    more_chips: list[Chip]
    solved: list[Shown]
    open: list[Shown]
    awaits_similar: bool


def present_stored(request: HttpRequest, findings: Findings, *, may_search: bool) -> Presented:
    """Comparing a large import takes a while. Meanwhile its pages come at once, and then ask for a search."""
    needs_search = findings.awaits_comparing
    if needs_search and may_search:
        throttle(caller_of(request), SEARCHES)
    tallies = tally_up(findings.verdicts, request.user)
    return present(findings, tallies, awaits_similar=needs_search and not may_search)


def present(
    findings: Findings, tallies: Mapping[str, Tally] | None = None, *, awaits_similar: bool = False
) -> Presented:
    report = findings.report
    error, errors = report["error"], report["errors"]
    own_frames = [frame for frame in error["frames"] if frame["package"] is None] if error else []
    has_cause = error and error["caused_by"] is not None
    chips = _chips(report)
    similar = Similar([], []) if awaits_similar else present_similar(findings.search)
    return Presented(
        findings=findings,
        report=report,
        own_frame=own_frames[-1] if own_frames else None,
        caused_by=errors[error["caused_by"]] if has_cause else None,
        other_errors=[(at, other) for at, other in enumerate(errors) if other != error][:OTHER_ERRORS_SHOWN],
        causes=[
            (cause, find_showcase(cause["id"]), (tallies or {}).get(cause["id"], Tally()))
            for cause in report["causes"]
        ],
        chips=chips[:CHIPS_SHOWN],
        more_chips=chips[CHIPS_SHOWN:],
        solved=similar.solved,
        open=similar.open,
        awaits_similar=awaits_similar,
    )


def _chips(report: dict[str, Any]) -> list[Chip]:
    """Frameworks first, then the platform, then other packages."""
    chips = {name: Chip(name) for name in [*report["frameworks"], *PLATFORM]}
    for fact in report["facts"]:
        chip = chips.setdefault(fact["name"], Chip(fact["name"]))
        chip.values.append(display_value(fact["value"]))
        if fact["evidence"] and fact["evidence"] not in chip.evidence:
            chip.evidence.append(fact["evidence"])
    return [chip for chip in chips.values() if chip.values or chip.name not in PLATFORM]


@never_cache
@require_safe
def latest(request: HttpRequest, question_id: int) -> HttpResponse:
    """The parts of a thread's page that triage changes, or 204 while it is still to come."""
    question = access_question(request.user, question_id)
    findings = findings_for(question)
    if findings.status == Report.Status.PENDING:
        return HttpResponse(status=204)
    diagnosis = present_stored(request, findings, may_search=True)
    context = {"question": question, "tags": tags_of(question), "diagnosis": diagnosis}
    return render(request, "diagnosis/latest.html", context)


@member_action
def retry(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id)
    retry_analysis(actor=request.user, question=question)
    return redirect(question)


@member_action
def correct(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id)
    typed = "" if "remove" in request.POST else request.POST.get("values", "")
    values = [value.strip() for value in typed.split(",") if value.strip()]
    with refusal_as_message(request):
        correct_fact(actor=request.user, question=question, name=request.POST.get("name", ""), values=values)
    return redirect(question)


@member_action
def choose(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id)
    with refusal_as_message(request):
        position, generation = (
            IntegerField().clean(request.POST.get(name)) for name in ("error", "generation")
        )
        choose_error(actor=request.user, question=question, position=position, generation=generation)
    return redirect(question)


@member_action
def undo(request: MemberRequest, question_id: int) -> HttpResponse:
    question = access_question(request.user, question_id)
    undo_corrections(actor=request.user, question=question)
    return redirect(question)
