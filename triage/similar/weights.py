"""BM25's two halves. A thread stores how often it has each term; a query brings how rare each is."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forum.arrays import among
from triage.models import TermCount
from triage.similar.gist import TITLE_LENGTH
from triage.similar.profile import Profile, error_mark, wording_marks_of
from triage.similar.terms import TOKEN, forms_of, number_of, terms_in

# How many times a term counts in each part of a thread, where the body and answers count once
IN_TITLE = 4
IN_GIST = 3
AS_A_MARK = 5
# And in a query, where a term counts once for each part that has it: a log's repeats say nothing.
ASKED_IN_TITLE = 3
ASKED_IN_GIST = 4
ASKED_AS_A_MARK = 2

SATURATION = 4.0
LENGTH_EFFECT = 0.9
USUAL_LENGTH = 600  # fixed, so that no row depends on the others
MOST_TERMS = 16_000  # pgvector's limit
MOST_TERMS_ASKED = 800

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class ThreadWeights:
    by_term: dict[int, float]  # each below 1
    length: int  # of the question, in terms


@dataclass(frozen=True)
class QueryWeights:
    """Arrays with an item for each term, in the order of their numbers."""

    terms: NDArray[np.int64]
    emphasis: Floats
    holders: NDArray[np.int64]  # how many threads have it
    rarity: Floats
    is_leading: NDArray[np.bool_]  # it is in the gist
    words: dict[int, str]  # the gist's, as they were written, by their place in the arrays

    def places_of(self, marks: Sequence[str]) -> NDArray[np.intp]:
        return np.searchsorted(self.terms, _numbers(marks))

    def words_by(self, worth: Floats) -> list[tuple[str, int]]:
        """Each word with its place, best first."""
        return [(self.words[place], place) for place in sorted(self.words, key=lambda place: -worth[place])]


def weigh_thread(profile: Profile, *, answers: Sequence[str], answer_errors: Sequence[str]) -> ThreadWeights:
    question = terms_in(f"{profile.title}\n{profile.body}")
    counts: Counter[str] = Counter()
    counts.update([*profile.exact_marks, *profile.setup_marks] * AS_A_MARK)
    counts.update(map(error_mark, answer_errors))
    counts.update(terms_in(profile.title) * IN_TITLE + terms_in(profile.gist) * IN_GIST + question)
    for answer in answers:
        counts.update(terms_in(answer) + wording_marks_of(answer))
    if len(counts) > MOST_TERMS:
        counts = Counter({term: counts[term] for term in _most_telling(counts)})
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * counts.total() / USUAL_LENGTH)
    weights = {number_of(term): count / (count + damping) for term, count in counts.items()}
    return ThreadWeights(weights, length=len(question))


def weigh_query(profile: Profile) -> QueryWeights:
    gist = _numbers(terms_in(profile.gist))
    emphasis: Counter[int] = Counter()
    emphasis.update(_numbers(terms_in(profile.title[:TITLE_LENGTH])) * ASKED_IN_TITLE + gist * ASKED_IN_GIST)
    emphasis.update(_numbers([*profile.exact_marks, *profile.setup_marks]) * ASKED_AS_A_MARK)
    emphasis.update(_numbers(terms_in(f"{profile.title}\n{profile.body}"))[:MOST_TERMS_ASKED])

    terms = sorted(emphasis)
    counts = dict(TermCount.objects.filter(among("term", [TermCount.ALL_THREADS, *terms])).values_list())
    holders = np.array([counts.get(term, 1) for term in terms], dtype=np.int64)
    return QueryWeights(
        terms=np.array(terms, dtype=np.int64),
        emphasis=np.array([emphasis[term] for term in terms], dtype=np.float64),
        holders=holders,
        rarity=rarity_of(holders, out_of=counts.get(TermCount.ALL_THREADS, 1)),
        is_leading=np.isin(terms, gist),
        words={bisect_left(terms, term): word for term, word in _words_in(profile.gist).items()},
    )


def rarity_of(holders: NDArray[np.int64], *, out_of: int) -> Floats:
    """BM25's inverse document frequency."""
    return np.log1p((out_of - holders + 0.5) / (holders + 0.5))


def _numbers(terms: Iterable[str]) -> list[int]:
    return [number_of(term) for term in dict.fromkeys(terms)]


def _words_in(text: str) -> dict[int, str]:
    words: dict[int, str] = {}
    for token in TOKEN.findall(text):
        if forms := forms_of(token):
            words.setdefault(number_of(forms[0]), token)
    return words


def _most_telling(counts: Counter[str]) -> list[str]:
    """A log with this many different terms is mostly addresses, times and hashes."""
    return sorted(counts, key=lambda term: ":" not in term and any(map(str.isdigit, term)))[:MOST_TERMS]
