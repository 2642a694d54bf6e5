"""The catalogue's pages, and readers' verdicts on a thread's causes."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from forum.access import access_question
from triage.causes import FAMILIES, load_catalogue
from triage.causes.proofs.record import proof_of
from triage.choices import search_choices
from triage.records import cause_records, tallies_on, threads_with, unexplained_errors
from triage.showcase import find_showcase
from triage.verdicts import VERDICTS, confirm_fix, judge_cause
from unstuck.web.errors import failure
from unstuck.web.lists import listing, page_start
from unstuck.web.requests import (
    MemberRequest,
    member_action,
    moderator_page,
    refusal_as_message,
    typed_words,
    wants_fragment,
)
from unstuck.web.teaching.causes import taught_cause


@require_safe
def catalogue(request: HttpRequest) -> HttpResponse:
    entries = sorted(load_catalogue().entries, key=lambda entry: entry.title)
    words = typed_words(request)
    found = {choice.id: choice for choice in search_choices(words)}
    rows = [(entry, proof_of(entry)) for entry in entries if entry.id in found]
    families = {family: [row for row in rows if row[0].family == family] for family in FAMILIES}
    context = {
        "words": words,
        "families": {family: among for family, among in families.items() if among},
        "count": len(rows),
        "proven": sum(bool(proof) for _, proof in rows),
        "taught": sorted((each for each in found.values() if each.is_taught), key=lambda each: each.title),
    }
    return render(request, "causes/catalogue.html", context)


@require_safe
def cause(request: HttpRequest, cause_id: str) -> HttpResponse:
    showcase = find_showcase(cause_id)
    if showcase is None:
        return taught_cause(request, cause_id)
    context = listing(threads_with(cause_id), after=page_start(request))
    return render(request, "causes/cause.html", context | {"showcase": showcase, "entry": showcase.entry})


@require_safe
@moderator_page
def records(request: HttpRequest) -> HttpResponse:
    context = {"rows": cause_records(), "unexplained": unexplained_errors()}
    return render(request, "causes/records.html", context)


@member_action
def judge(request: MemberRequest, question_id: int, cause_id: str) -> HttpResponse:
    question = access_question(request.user, question_id)
    verdict = request.POST.get("verdict", "")
    if verdict not in VERDICTS:
        return failure(request, 400, "Not a verdict", "A verdict is right, wrong, or none to take it back.")
    with refusal_as_message(request):
        judge_cause(voter=request.user, question=question, cause_id=cause_id, is_right=VERDICTS[verdict])
        if wants_fragment(request):
            tally = tallies_on(question, request.user)[cause_id]
            context = {"question": question, "cause_id": cause_id, "tally": tally}
            return render(request, "diagnosis/verdict.html", context)
    return redirect(question)


@member_action
def fixed(request: MemberRequest, question_id: int, cause_id: str) -> HttpResponse:
    question = access_question(request.user, question_id)
    with refusal_as_message(request):
        return redirect(confirm_fix(asker=request.user, question=question, cause_id=cause_id))
    return redirect(question)
