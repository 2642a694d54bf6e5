"""Orders the candidates for a post. The weights were chosen on linked threads: see docs/figures.md."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from django.db.models import Q

from triage.similar import index
from triage.similar.candidates import Candidate, Picker
from triage.similar.gist import TITLE_LENGTH
from triage.similar.likeness import Judge, Likeness
from triage.similar.matches import Hit, Match, read_matches
from triage.similar.profile import Profile
from triage.similar.weights import Floats, QueryWeights, rarity_of, weigh_query

# A score is the sum of these. Words and meaning are each scaled so that a good candidate has about 1.
WORDS = 1.0
MEANING = 0.7
WORDING = 0.8
BONUSES = {
    Likeness.SAME_ERROR: 0.5,
    Likeness.SAME_KIND: 0.4,
    Likeness.SHARED_ERROR: 0.4,
    Likeness.ERROR_IN_AN_ANSWER: 0.2,
    Likeness.SAME_CAUSE: 0.1,
}
# For each time that a question is e times as long: one full of logs shares words with anything.
LENGTH_PENALTY = 0.08
SHORT_QUESTION = 30
# How far a term's rarity is taken among the candidates, and not the whole forum. Among threads about
# one library, its name and its log's boilerplate tell nothing.
LOCAL_RARITY = 0.6
TITLE_IN_MEANING = 0.35
YARDSTICK = 10  # the median of this many best candidates is the 1 above


class Search:
    """Threads like a post, as they are at this moment. `within` is a condition on index entries."""

    def __init__(self, profile: Profile, *, excluding: int | None = None, within: Q | None = None) -> None:
        self.profile = profile
        self._within = within or Q()
        self._excluding = excluding

    def matches(self, *, limit: int, solved: bool | None = None) -> list[Match]:
        """Best first. The same candidates are scored whatever `solved` is, so it never reorders."""
        return read_matches(self.hits, limit=limit, solved=solved)

    def close_matches(self) -> list[Match]:
        """Those that are worth showing unasked."""
        return read_matches([hit for hit in self.hits if hit.is_close])

    @cached_property
    def hits(self) -> list[Hit]:
        if not len(self._query.terms):
            return []
        return self._ranked(self.picker.closest(self.profile.exact_marks))

    def in_order(self, question_ids: Sequence[int]) -> list[Hit]:
        """The best of questions that are known to match."""
        return self._ranked(self.picker.best_of(question_ids)) if question_ids else []

    @cached_property
    def picker(self) -> Picker:
        return Picker(self._query, self._embedding, self._within, self._excluding)

    def telling_words(self) -> dict[str, float]:
        """The gist's words as they were written, rarest first, each with its rarity."""
        return {word: self._query.rarity[place] for word, place in self._query.words_by(self._query.rarity)}

    @cached_property
    def _query(self) -> QueryWeights:
        return weigh_query(self.profile)

    @cached_property
    def _embedding(self) -> index.Embedding:
        whole = index.embed(self.profile.gist)
        if whole.vector is None or self.profile.title in ("", self.profile.gist):
            return whole
        title = index.embed(self.profile.title[:TITLE_LENGTH]).vector
        if title is None:
            return whole
        mixed = (1 - TITLE_IN_MEANING) * whole.vector + TITLE_IN_MEANING * title
        return replace(whole, vector=mixed / np.linalg.norm(mixed))

    def _ranked(self, candidates: Sequence[Candidate]) -> list[Hit]:
        if not candidates:
            return []
        weights = np.array([candidate.weights for candidate in candidates])
        local = rarity_of(np.count_nonzero(weights, axis=0), out_of=len(candidates))
        importance = self._query.emphasis * local**LOCAL_RARITY * self._query.rarity ** (1 - LOCAL_RARITY)
        words = _scaled(weights @ importance)
        cosines = np.array([candidate.cosine for candidate in candidates], dtype=np.float64)
        # A thread that has no vector yet is taken to be as close in meaning as it is in words.
        meaning = np.where(np.isnan(cosines), words, _scaled(np.nan_to_num(cosines)))
        lengths = np.array([candidate.length for candidate in candidates])
        scores = WORDS * words + MEANING * meaning - LENGTH_PENALTY * np.log1p(lengths / SHORT_QUESTION)

        judge = Judge(self.profile, self._query, importance)
        hits = []
        for candidate, score in zip(candidates, scores.tolist(), strict=True):
            likenesses = judge.likenesses(candidate)
            bonus = WORDING * judge.wording_share(candidate) + sum(BONUSES[each] for each in likenesses)
            hits.append(judge.hit(candidate, likenesses, score=score + bonus))
        return sorted(hits, key=lambda hit: hit.score, reverse=True)


def _scaled(values: Floats) -> Floats:
    best = np.sort(values[values > 0])[-YARDSTICK:]
    return values / np.median(best) if len(best) else np.zeros_like(values)
