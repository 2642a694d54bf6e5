"""Says how alike a post and a candidate are, whatever the other candidates, and why."""

from enum import StrEnum

import numpy as np

from triage.models import Resemblance
from triage.similar.candidates import Candidate
from triage.similar.matches import Hit
from triage.similar.profile import Profile
from triage.similar.weights import Floats, QueryWeights

# Closeness mixes two figures up to 1: the cosine, and the share of the gist's terms that a thread has.
SHARE_IN_CLOSENESS = 0.25
ASSUMED_COSINE_AT_NO_SHARE = 0.35  # where there are no vectors, the cosine is guessed from the share
UNRELATED = 0.45  # below this, two NameErrors for different names have only their kind in common
CLOSE = 0.54
NEARLY_THE_SAME = 0.85
CLOSE_IN_MEANING = 0.7
EACH_LIKENESS = 0.1
FEWEST_SHARED_WORDS = 2
WORDS_NAMED = 4
LONGEST_WORD_NAMED = 40


class Likeness(StrEnum):
    SAME_ERROR = "Same error"
    SAME_KIND = "Same kind of error"
    SHARED_ERROR = "Both quote the same error"
    ERROR_IN_AN_ANSWER = "An answer there quotes this error"
    SAME_CAUSE = "Same likely cause"


class Judge:
    def __init__(self, profile: Profile, query: QueryWeights, importance: Floats) -> None:
        self.profile = profile
        leading = query.emphasis * query.rarity * query.is_leading
        self._shares = leading / (leading.sum() or 1)
        words = [pair for pair in query.words_by(importance) if len(pair[0]) <= LONGEST_WORD_NAMED]
        self._words = [word for word, _ in words]
        self._word_places = np.array([place for _, place in words], dtype=np.intp)
        self._wordings = query.places_of(profile.wording_marks)

    def wording_share(self, candidate: Candidate) -> float:
        """Of the post's error lines, how many the thread has word for word."""
        return int(np.count_nonzero(candidate.weights[self._wordings])) / (len(self._wordings) or 1)

    def likenesses(self, candidate: Candidate) -> list[Likeness]:
        error = self.profile.main_error
        found = []
        if error and candidate.error_keys[:1] == [error]:
            is_same = self.wording_share(candidate) or self._closeness(candidate) >= UNRELATED
            found.append(Likeness.SAME_ERROR if is_same else Likeness.SAME_KIND)
        elif error in candidate.answer_error_keys and error not in candidate.error_keys:
            found.append(Likeness.ERROR_IN_AN_ANSWER)
        elif error in candidate.error_keys or self.wording_share(candidate) == 1:
            found.append(Likeness.SHARED_ERROR)
        if self.profile.cause and self.profile.cause == candidate.cause:
            found.append(Likeness.SAME_CAUSE)
        return found

    def hit(self, candidate: Candidate, likenesses: list[Likeness], *, score: float) -> Hit:
        closeness = self._closeness(candidate)
        (held,) = candidate.weights[self._word_places].nonzero()
        words = [self._words[at] for at in held[:WORDS_NAMED]]
        is_close_in_meaning = (candidate.cosine or 0) >= CLOSE_IN_MEANING
        has_grounds = is_close_in_meaning or len(words) >= min(FEWEST_SHARED_WORDS, len(self._words))

        if Likeness.SAME_ERROR in likenesses or (closeness >= NEARLY_THE_SAME and len(words) == WORDS_NAMED):
            strength = Resemblance.Strength.STRONG
        elif likenesses or (closeness >= CLOSE and has_grounds):
            strength = Resemblance.Strength.MEDIUM
        else:
            strength = Resemblance.Strength.WEAK

        reasons = [likeness.value for likeness in likenesses]
        if not likenesses and is_close_in_meaning:
            reasons.append("Close in meaning")
        if not likenesses and words:
            reasons.append(f"Both mention {', '.join(words)}")
        if frameworks := [name for name in self.profile.frameworks if name in candidate.frameworks]:
            reasons.append(f"Also about {', '.join(frameworks)}")
        return Hit(
            question_id=candidate.question_id,
            thread_id=candidate.thread_id,
            score=round(score, 4),
            closeness=closeness + len(likenesses) * EACH_LIKENESS,
            strength=strength,
            reasons=reasons or ["Loosely related in meaning"],
        )

    def _closeness(self, candidate: Candidate) -> float:
        share = float(candidate.weights @ self._shares)
        cosine = candidate.cosine
        if cosine is None:
            cosine = ASSUMED_COSINE_AT_NO_SHARE + (1 - ASSUMED_COSINE_AT_NO_SHARE) * share
        return SHARE_IN_CLOSENESS * share + (1 - SHARE_IN_CLOSENESS) * cosine
