"""Says how alike a post and a candidate are, whatever the other candidates, and why."""

from enum import StrEnum

from triage.models import Resemblance
from triage.similar.candidates import Candidate
from triage.similar.matches import Hit
from triage.similar.profile import Profile
from triage.similar.weights import Floats, QueryWeights

# Closeness is the mean of two figures up to 1: the cosine, and the share of the gist's terms in common.
CLOSE = 0.5
NEARLY_THE_SAME = 0.85
CLOSE_IN_MEANING = 0.7
ASSUMED_COSINE_AT_NO_SHARE = 0.2  # where there are no vectors, the cosine is guessed from the share
FEWEST_SHARED_WORDS = 2
WORDS_NAMED = 4
LONGEST_WORD_NAMED = 40


class Likeness(StrEnum):
    SAME_ERROR = "Same error"
    SHARED_ERROR = "Both quote the same error"
    ERROR_IN_AN_ANSWER = "An answer there quotes this error"
    SAME_CAUSE = "Same likely cause"


class Judge:
    def __init__(self, profile: Profile, query: QueryWeights, importance: Floats) -> None:
        self.profile = profile
        leading = query.emphasis * query.rarity * query.is_leading
        self._shares = leading / (leading.sum() or 1)
        self._words = [pair for pair in query.words_by(importance) if len(pair[0]) <= LONGEST_WORD_NAMED]

    def likenesses(self, candidate: Candidate) -> list[Likeness]:
        error = self.profile.main_error
        found = []
        if error and candidate.error_keys[:1] == [error]:
            found.append(Likeness.SAME_ERROR)
        elif error in candidate.error_keys:
            found.append(Likeness.SHARED_ERROR)
        elif error in candidate.answer_error_keys:
            found.append(Likeness.ERROR_IN_AN_ANSWER)
        if self.profile.cause and self.profile.cause == candidate.cause:
            found.append(Likeness.SAME_CAUSE)
        return found

    def hit(self, candidate: Candidate, *, score: float) -> Hit:
        likenesses = self.likenesses(candidate)
        words = [word for word, position in self._words if candidate.weights[position]][:WORDS_NAMED]
        share = float(candidate.weights @ self._shares)
        cosine = candidate.cosine
        closeness = (share + (min(ASSUMED_COSINE_AT_NO_SHARE + share, 1) if cosine is None else cosine)) / 2
        is_close_in_meaning = cosine is not None and cosine >= CLOSE_IN_MEANING
        has_grounds = is_close_in_meaning or len(words) >= min(FEWEST_SHARED_WORDS, len(self._words))

        if Likeness.SAME_ERROR in likenesses or (closeness >= NEARLY_THE_SAME and len(words) == WORDS_NAMED):
            strength = Resemblance.Strength.STRONG
        elif likenesses or (closeness >= CLOSE and has_grounds):
            strength = Resemblance.Strength.MEDIUM
        else:
            strength = Resemblance.Strength.WEAK

        reasons = [likeness.value for likeness in likenesses]
        if not likenesses:
            reasons += ["Close in meaning"] if is_close_in_meaning else []
            reasons += [f"Both mention {', '.join(words)}"] if words else []
        if frameworks := [name for name in self.profile.frameworks if name in candidate.frameworks]:
            reasons.append(f"Also about {', '.join(frameworks)}")
        return Hit(
            question_id=candidate.question_id,
            thread_id=candidate.thread_id,
            score=score,
            closeness=closeness + (Likeness.SAME_CAUSE in likenesses) / 4,
            strength=strength,
            reasons=reasons or ["Loosely related in meaning"],
        )
