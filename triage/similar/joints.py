"""Terms for where two words meet, by which the index finds a phrase without reading any text."""

import re
import zlib
from collections.abc import Iterable
from itertools import islice, pairwise

from triage.similar.terms import DIMENSIONS, UNSPACED

WORD = re.compile(rf"[^\W{UNSPACED}]+")
LETTERS = 3  # of each word: "lazy linear" has the joint "azy lin", as has "lazy linears"
NUMBERS = 2**18  # few, to keep the index small. Whatever a joint finds is checked against the text.
MOST_JOINTS = 16_000


def joints_in(texts: Iterable[str]) -> list[int]:
    """Their numbers lie above those of all other terms."""
    joints = dict.fromkeys(
        f"{left[-LETTERS:]} {right[:LETTERS]}"
        for text in texts
        for left, right in pairwise(WORD.findall(text.casefold()))
    )
    numbers = {zlib.crc32(joint.encode()) % NUMBERS for joint in islice(joints, MOST_JOINTS)}
    return sorted(DIMENSIONS + number for number in numbers)
