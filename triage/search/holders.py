"""Finds the questions that hold a query's every word and phrase."""

import re
from itertools import islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from forum.arrays import among
from forum.models import Post, Question
from triage.models import IndexEntry
from triage.search.query import Query
from triage.similar.candidates import Picker
from triage.similar.reaching import has_all, newest_holders, through_indexes
from triage.similar.terms import names_in, number_of

BATCH = 1000  # of the threads that hold the words, the newest this many are taken
MOST_BATCHES = 5  # where a phrase is in too few of them
FEW = 10  # exact results, so that more are looked for
BETWEEN_WORDS = r"[\s`*]+"  # a phrase may be wrapped, or partly set as code or in bold


class Holders(NamedTuple):
    question_ids: list[int]
    is_partial: bool


@through_indexes()
def find_holders(query: Query, picker: Picker) -> Holders:
    """Where there are too many, the newest of them and those that are nearest in meaning."""
    terms = [number_of(name) for name in names_in(query.text)]
    if not terms:
        raise ValidationError("Very common words and single letters are not indexed. Add a more telling one.")
    found: list[int] = []
    for batch in islice(newest_holders(terms, picker.within, size=BATCH), MOST_BATCHES):
        found += _with_phrases(batch, query.phrases)
        if len(batch) < BATCH:
            return Holders(found, is_partial=False)
        if len(found) >= FEW:
            break
    nearest = IndexEntry.objects.filter(among("pk", picker.nearest()), has_all(terms))
    holding = list(nearest.values_list("pk", flat=True))
    return Holders(found + _with_phrases(holding, query.phrases), is_partial=True)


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
