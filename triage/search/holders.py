"""Finds the questions that hold a query's every word and phrase."""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from forum.arrays import among
from forum.models import Post, Question
from triage.models import IndexEntry
from triage.search.query import Query
from triage.similar.joints import joints_in
from triage.similar.matches import Hit
from triage.similar.ranking import Search
from triage.similar.reaching import has_all, newest_holders, through_indexes
from triage.similar.terms import names_in, number_of

MOST_HOLDERS = 1000
BETWEEN_WORDS = r"[\s`*]+"  # a phrase may be wrapped, or partly set as code or in bold


class Holders(NamedTuple):
    hits: list[Hit]  # the best of them, in order
    is_partial: bool


def find_holders(query: Query, search: Search) -> Holders:
    """Where there are too many, the best among the newest of them and those that are nearest in meaning."""
    words = [number_of(name) for name in names_in(query.text)]
    if not words:
        raise ValidationError("Very common words and single letters are not indexed. Add a more telling one.")
    terms = words + joints_in(query.phrases)
    with through_indexes():
        found = newest_holders(terms, search.picker.within, most=MOST_HOLDERS)
        is_partial = len(found) == MOST_HOLDERS
        if is_partial:
            nearest = IndexEntry.objects.filter(among("pk", search.picker.nearest()), has_all(terms))
            found += nearest.filter(search.picker.within).values_list("pk", flat=True)

    # Reading text is slow. A thread with a phrase's joints nearly always has the phrase, so only the best
    # are read for it. A phrase of one word has no joints to go by.
    joined = [phrase for phrase in query.phrases if joints_in([phrase])]
    hits = search.in_order(_with_phrases(found, [each for each in query.phrases if each not in joined]))
    holding = set(_with_phrases([hit.question_id for hit in hits], joined))
    return Holders([hit for hit in hits if hit.question_id in holding], is_partial)


def phrase_pattern(phrase: str) -> str:
    """Python and PostgreSQL read it alike."""
    return BETWEEN_WORDS.join(map(re.escape, phrase.split()))


def searched_posts() -> QuerySet[Post]:
    return Post.objects.filter(deleted_at=None).exclude(kind=Post.Kind.COMMENT)


def _with_phrases(question_ids: list[int], phrases: list[str]) -> list[int]:
    for pattern in map(phrase_pattern, phrases):
        titled = Question.objects.filter(among("pk", question_ids), title__iregex=pattern)
        posts = searched_posts().filter(among("question", question_ids), body__iregex=pattern)
        question_ids = list(titled.values_list("pk", flat=True).union(posts.values_list("question")))
    return question_ids
