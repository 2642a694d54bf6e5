"""Similar threads on a page, and beside a question that is being written."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from forum import limits
from pastes.secrets import make_storable
from triage.reports import search_like
from triage.similar.matches import Match
from triage.similar.ranking import Search
from triage.similar.versions import Difference, differences
from unstuck.web.limits import SUGGESTIONS, limited

SHOWN = 3  # of the solved threads, and of the open ones
DIFFERENCES_SHOWN = 3


@dataclass(frozen=True)
class Shown:
    match: Match
    differences: list[Difference]


@dataclass(frozen=True)
class Similar:
    solved: list[Shown]
    open: list[Shown]


def present_similar(search: Search) -> Similar:
    matches, mine = search.close_matches(), search.profile

    def shown(*, solved: bool) -> list[Shown]:
        return [
            Shown(
                match, differences(mine.versions, match.versions, first=mine.frameworks)[:DIFFERENCES_SHOWN]
            )
            for match in [match for match in matches if match.question.solved == solved][:SHOWN]
        ]

    return Similar(solved=shown(solved=True), open=shown(solved=False))


def similar_to_draft(*, title: str, body: str) -> Similar | None:
    """None while there is nothing to go by. A text that is too long to post is judged by its start."""
    title, body = make_storable(title[: limits.TITLE]), make_storable(body[: limits.BODY])
    return present_similar(search_like(title=title, body=body)) if (title + body).strip() else None


@require_POST
@limited(SUGGESTIONS)
def suggest(request: HttpRequest) -> HttpResponse:
    """Stores nothing."""
    similar = similar_to_draft(title=request.POST.get("title", ""), body=request.POST.get("body", ""))
    return render(request, "similar/suggestions.html", {"similar": similar})
