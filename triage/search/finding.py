"""Runs a query against the index."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, OuterRef, QuerySet

from forum.access import listed_questions
from forum.models import Post, Question
from forum.subqueries import has_row
from forum.tags import tags_by_question
from triage.diagnosing import diagnose_draft
from triage.models import Resemblance
from triage.search.filters import Conditions
from triage.search.holders import find_holders, phrase_pattern, searched_posts
from triage.search.lines import Highlighter, Line, Piece
from triage.search.query import Query
from triage.similar.matches import Hit, Match, one_a_thread, read_matches
from triage.similar.profile import Profile, profile_of
from triage.similar.ranking import Search
from triage.similar.terms import TOKEN

MOST_FOUND = 200
FEW = 10  # exact results, so that close ones follow

Dated = tuple[datetime, int, int]  # a question's date and id, and its thread's id


@dataclass(frozen=True)
class Result:
    match: Match
    title: list[Piece]
    tags: list[str]
    line: Line | None
    is_exact: bool  # it holds every word, or the same error


@dataclass(frozen=True)
class Results:
    results: list[Result]
    total: int  # up to MOST_FOUND
    is_partial: bool  # so many threads hold the words that older ones were passed over


def find(query: Query, *, limit: int, offset: int = 0) -> Results:
    conditions, is_partial = query.filters.conditions(), False
    if not query.text:
        search = Search(Profile())
        exact, close = _newest(conditions) if query.filters else [], []
    elif query.is_paste:
        diagnosis = diagnose_draft(title="", body=query.text)
        search = Search(profile_of(diagnosis, title="", body=query.text), within=conditions.on_entries)
        exact, close = [], [hit for hit in search.hits if hit.is_close]
    else:
        search = Search(Profile(title=query.text, gist=query.text), within=conditions.on_entries)
        exact, is_partial = find_holders(query, search)
        close = []
        if len(exact) < FEW and not query.phrases:
            close = [hit for hit in search.hits if hit.is_close][:FEW]

    hits = one_a_thread([*exact, *close])[:MOST_FOUND]
    shown = {hit.thread_id: hit for hit in hits[offset : offset + limit]}
    highlighter = Highlighter(_words_to_mark(search), [phrase_pattern(phrase) for phrase in query.phrases])
    posts = _posts_of([hit.question_id for hit in shown.values()]) if query.text else defaultdict(list)
    tags = tags_by_question(list(shown))

    results = []
    for match in read_matches(list(shown.values())):
        hit = shown[match.question.pk]
        is_exact = hit in exact or (query.is_paste and hit.strength == Resemblance.Strength.STRONG)
        line = highlighter.best_line(posts[hit.question_id])
        title = highlighter.marked(match.question.title)
        # The index is a moment behind a post that was just edited or hidden.
        is_stale = hit in exact and query.text and not line and not _is_in_a_title(hit, title)
        if not is_stale:
            results.append(Result(match, title, tags[hit.thread_id], line, is_exact))
    return Results(results, total=len(hits), is_partial=is_partial)


def _words_to_mark(search: Search) -> dict[str, float]:
    """For a paste, the line to show is that of its error, which its gist opens with."""
    words = search.telling_words()
    if not search.profile.fingerprint:
        return words
    error = set(TOKEN.findall(search.profile.gist.partition("\n")[0]))
    return {word: worth for word, worth in words.items() if word in error}


def _is_in_a_title(hit: Hit, title: list[Piece]) -> bool:
    """A merged question's own title is not at hand, so it gets the benefit of the doubt."""
    return hit.question_id != hit.thread_id or any(piece.is_marked for piece in title)


def _newest(conditions: Conditions) -> list[Hit]:
    """The threads that pass the filters, each dated by the question that has the facets."""
    threads = listed_questions().filter(conditions.on_threads)
    if conditions.facets:
        rows = [*_own_facets(conditions, threads), *_merged_facets(conditions, threads)]
    else:
        newest = threads.filter(conditions.on_ids("pk")).order_by("-created_at", "-pk")
        rows = list(newest.values_list("created_at", "pk", "pk")[:MOST_FOUND])
    return [
        Hit(pk, thread_id, score=0, closeness=0, strength=Resemblance.Strength.WEAK, reasons=[])
        for _, pk, thread_id in sorted(rows, reverse=True)
    ]


def _own_facets(conditions: Conditions, threads: QuerySet[Question]) -> Iterable[Dated]:
    first, *others = conditions.facets
    facets = first.rows.filter(
        conditions.on_ids("question"),
        *(facet.held_by("question") for facet in others),
        has_row(threads.filter(pk=OuterRef("question"))),
    )
    newest = facets.order_by("-question_created_at", "-question").distinct()
    return [(date, pk, pk) for date, pk in newest.values_list("question_created_at", "question")[:MOST_FOUND]]


def _merged_facets(conditions: Conditions, threads: QuerySet[Question]) -> Iterable[Dated]:
    merged = Question.objects.filter(
        conditions.on_ids("pk"),
        *(facet.held_by("pk") for facet in conditions.facets),
        has_row(threads.filter(pk=OuterRef("merged_root"))),
        merged_root__isnull=False,
        deleted_at=None,
    )
    newest = merged.order_by("-created_at", "-pk")[:MOST_FOUND]
    return newest.values_list("created_at", "pk", F("merged_root"))


def _posts_of(question_ids: list[int]) -> dict[int, list[Post]]:
    """They are read as they are now, so a line never comes from a post that was just edited or hidden."""
    posts = defaultdict(list)
    wanted = searched_posts().filter(question__in=question_ids).only("question", "kind", "body")
    for post in wanted.order_by("pk"):
        posts[post.question_id].append(post)
    return posts
