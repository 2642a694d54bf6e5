"""Runs a query against the index."""

import re
from collections import defaultdict
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet

from forum.models import Post
from forum.tags import tags_by_question
from triage.models import Resemblance
from triage.reports import search_like
from triage.search.lines import Highlighter, Line, Piece
from triage.search.query import Query
from triage.similar.candidates import listed_entries
from triage.similar.matches import Hit, Match, one_a_thread, read_matches
from triage.similar.profile import Profile
from triage.similar.ranking import Search
from triage.similar.terms import TOKEN, names_in, number_of

MOST_FOUND = 200
FEW = 10  # with fewer exact results than this, close ones follow
BETWEEN_WORDS = r"[\s`*]+"  # a phrase may be wrapped, or partly set as code or in bold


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


def find(query: Query, *, limit: int, offset: int = 0) -> Results:
    within = query.filters.condition()
    if not query.text:
        search = Search(Profile())
        exact, close = _newest(within) if query.filters else [], []
    elif query.is_paste:
        search = search_like(title="", body=query.text, within=within)
        exact, close = [], [hit for hit in search.hits if hit.is_close]
    else:
        profile = Profile(title=query.text, gist=query.text)
        search = Search(profile, within=within & _holding(query))
        exact, close = search.all_in_order(), []
        if len(exact) < FEW and not query.phrases:
            close = [hit for hit in Search(profile, within=within).hits if hit.is_close][:FEW]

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
    return Results(results, total=len(hits))


def phrase_pattern(phrase: str) -> str:
    """Python and PostgreSQL read it alike."""
    return BETWEEN_WORDS.join(map(re.escape, phrase.split()))


def _holding(query: Query) -> Q:
    names = names_in(query.text)
    if not names:
        raise ValidationError("Very common words and single letters are not indexed. Add a more telling one.")
    condition = Q(terms__contains=[number_of(name) for name in names])
    for pattern in map(phrase_pattern, query.phrases):
        in_a_post = _searched_posts().filter(question=OuterRef("question"), body__iregex=pattern)
        condition &= Q(question__title__iregex=pattern) | Q(Exists(in_a_post))
    return condition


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


def _newest(within: Q) -> list[Hit]:
    entries = listed_entries().filter(within).order_by("-question__created_at", "-question")
    return [
        Hit(pk, root or pk, score=0, closeness=0, strength=Resemblance.Strength.WEAK, reasons=[])
        for pk, root in entries.values_list("pk", "question__merged_root")[:MOST_FOUND]
    ]


def _searched_posts() -> QuerySet[Post]:
    return Post.objects.filter(deleted_at=None).exclude(kind=Post.Kind.COMMENT)


def _posts_of(question_ids: list[int]) -> dict[int, list[Post]]:
    """They are read as they are now, so a line never comes from a post that was just edited or hidden."""
    posts = defaultdict(list)
    wanted = _searched_posts().filter(question__in=question_ids).only("question", "kind", "body")
    for post in wanted.order_by("pk"):
        posts[post.question_id].append(post)
    return posts
