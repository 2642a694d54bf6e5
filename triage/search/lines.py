"""Finds the line of a thread that best matches a query, and marks the matching words in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from forum.models import Post
from pastes.repairing.characters import clean
from triage.similar.terms import LONGEST_TOKEN, TOKEN, forms_of, names_in

MOST_WORDS = 12
PLACES_TRIED = 8  # for each word, in each post
LOOKALIKES_PASSED = 500  # "amp" is in every "example"
BEFORE, AFTER = 80, 160  # characters shown around the word, of a long line
PHRASE_WORTH = 1000.0


@dataclass(frozen=True)
class Piece:
    text: str
    is_marked: bool = False


@dataclass(frozen=True)
class Line:
    post: Post
    pieces: list[Piece]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


class Highlighter:
    def __init__(self, words: Mapping[str, float], phrases: Sequence[str]) -> None:
        """`words` are as they were typed, most telling first, each with its worth. `phrases` are patterns."""
        telling = dict(islice(words.items(), MOST_WORDS))
        self._worth = {term: worth for word, worth in words.items() for term in names_in(word)}
        self._starts = {_start_of(term, word) for word in telling for term in names_in(word)}
        self._phrases = [re.compile(phrase, re.IGNORECASE) for phrase in phrases]

    def best_line(self, posts: Sequence[Post]) -> Line | None:
        lines = [(post, line) for post in posts for line in dict.fromkeys(self._likely_lines(post.body))]
        scores = [self._score(line) for _, line in lines]
        if not any(scores):
            return None
        post, line = lines[scores.index(max(scores))]
        return Line(post, self.marked(" ".join(clean(line).text.split())))

    def marked(self, text: str) -> list[Piece]:
        spans = [found.span() for phrase in self._phrases for found in phrase.finditer(text)]
        spans = spans or [token.span() for token in TOKEN.finditer(text) if self._matching(token[0])]
        pieces, done = [], 0
        for start, end in sorted(spans):
            if start >= done:
                pieces += [Piece(text[done:start]), Piece(text[start:end], is_marked=True)]
                done = end
        return [piece for piece in [*pieces, Piece(text[done:])] if piece.text]

    def _likely_lines(self, body: str) -> Iterator[str]:
        """Looking for the words as plain text spares splitting every line of a long log into terms."""
        spans = [found.span() for phrase in self._phrases if (found := phrase.search(body))]
        lowered = body.replace("İ", "I").lower()  # the one letter that lower-casing makes longer
        for stem in self._starts:
            places = islice(re.finditer(re.escape(stem), lowered), LOOKALIKES_PASSED)
            matching = (place.span() for place in places if self._matching(_token_at(body, place.start())))
            spans += islice(matching, PLACES_TRIED)
        for start, end in sorted(spans):
            yield _around(body, start, end)

    def _score(self, line: str) -> float:
        terms = {term for token in TOKEN.findall(line) for term in self._matching(token)}
        phrases = sum(bool(phrase.search(line)) for phrase in self._phrases)
        return phrases * PHRASE_WORTH + sum(self._worth[term] for term in sorted(terms))

    def _matching(self, token: str) -> list[str]:
        return [form for form in forms_of(token) if form in self._worth]


def _start_of(term: str, word: str) -> str:
    """As much of a stem as the word spells out: "librar", for "library" and its stem "librari"."""
    while term not in word.lower():
        term = term[:-1]
    return term


def _token_at(body: str, place: int) -> str:
    tokens = TOKEN.finditer(body, max(place - LONGEST_TOKEN, 0), place + LONGEST_TOKEN)
    return next((token[0] for token in tokens if token.end() > place), "")


def _around(body: str, start: int, end: int) -> str:
    """The line that holds this span, or as much of it as fits."""
    first, last = max(start - BEFORE, 0), min(end + AFTER, len(body))
    _, is_line_start, before = body[first:start].rpartition("\n")
    after, is_line_end, _ = body[end:last].partition("\n")
    if first and not is_line_start:
        before = "…" + before.partition(" ")[2]
    if last < len(body) and not is_line_end:
        after = after.rpartition(" ")[0] + "…"
    return before + body[start:end] + after
