"""Splits text into terms. PostgreSQL's parser drops `<module>` and never splits an identifier."""

import re
import zlib
from functools import lru_cache

from Stemmer import Stemmer

DIMENSIONS = 2**28  # terms are hashed into this many numbers, so that no vocabulary has to be kept
LONGEST_TOKEN = 120

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese, which are read in overlapping pairs
TOKEN = re.compile(  # torch.cuda.OutOfMemoryError, 2.1.0, c++, 显存
    rf"[A-Za-z](?:\+\+|#(?!\w))|[^\W{UNSPACED}]+(?:\.[^\W{UNSPACED}]+)*|[{UNSPACED}]{{1,{LONGEST_TOKEN}}}"
)
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
NUMBER = re.compile(r"v?(\d+)(?:(\.\d+)(\.\d+)*)?")  # 5700, 4.3, v0.6.3
PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d{3,}")  # Out, Of, Memory; CUDA; gfx, 1151

STOP_WORDS = frozenset(
    """
    about after all also am an and any anyone are as at be been below but by can could did do does error
    following for from get gets getting got had has have hello help here hi how if in into is issue it its
    just me my of on or our please problem so some thank thanks that the their then there these this to
    tried try trying use used using was we were what when where which while why will with would you your
    """.split()  # noqa: SIM905
)


def terms_in(text: str) -> list[str]:
    return [term for token in TOKEN.findall(text) for term in forms_of(token)]


def forms_of(token: str) -> tuple[str, ...]:
    """An identifier counts whole and in parts, and a release also as its series."""
    return _forms_of(token) if len(token) <= LONGEST_TOKEN else ()


@lru_cache(maxsize=20_000)
def _forms_of(token: str) -> tuple[str, ...]:
    if UNSPACED_RUN.fullmatch(token):
        return tuple(token[start : start + 2] for start in range(max(len(token) - 1, 1)))
    if number := NUMBER.fullmatch(token):
        major, minor, _ = number.groups()
        if minor:
            return tuple(dict.fromkeys([token.removeprefix("v"), major + minor]))
        return (token,) if len(token) > 2 or token[0] == "v" else ()
    names = token.split(".")
    words = [word for name in names for word in name.split("_")]
    return _normalised([token, *names, *words, *PART.findall(token)])


def names_in(text: str) -> list[str]:
    """The terms that a post must have in order to hold this text."""
    names: list[str] = []
    for token in TOKEN.findall(text):
        if UNSPACED_RUN.fullmatch(token):
            names += forms_of(token)
        elif NUMBER.fullmatch(token):
            names += forms_of(token)[:1]
        elif len(token) <= LONGEST_TOKEN:
            names += _normalised(token.split("."))  # `cuda.amp` is in `torch.cuda.amp`
    return list(dict.fromkeys(names))


def number_of(term: str) -> int:
    return zlib.crc32(term.encode()) % DIMENSIONS


def _normalised(forms: list[str]) -> tuple[str, ...]:
    stemmer = Stemmer("english", 0)  # one must not be shared between threads
    telling = [form for form in map(str.lower, forms) if len(form) > 1 and form not in STOP_WORDS]
    return tuple(dict.fromkeys(stemmer.stemWord(form) if form.isalpha() else form for form in telling))
