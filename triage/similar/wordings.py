"""Error lines as they were printed, but for their numbers and folders.

Hundreds of threads can share a fingerprint. Those that also share the names, the ranks of the shapes and the
rest of the line are closer. Lines are taken as they stand, so this also finds what the reader passed over.
"""

import hashlib
import re

MOST_LINES = 20
ERROR_LINE = re.compile(r"\b\w{0,60}(?:Error|Exception): [^\n]{1,400}")  # ValueError: no such layer
FOLDERS = re.compile(r"(?:[A-Z]:)?[\w.~-]{0,80}(?:[\\/]{1,2}[\w.+-]{1,80}){1,30}[\\/]{1,2}")  # /srv/app/
NUMBER = re.compile(r"0x[\da-f]+|\d+(?:\.\d+)*")
NOT_WORDING = re.compile(r"[\W_]+")


def wordings_in(text: str) -> list[str]:
    """A key for each of the last few error lines."""
    lines = list(dict.fromkeys(ERROR_LINE.findall(text)))[-MOST_LINES:]
    return list(dict.fromkeys(map(_key_of, lines)))


def _key_of(line: str) -> str:
    wording = NOT_WORDING.sub("", NUMBER.sub("0", FOLDERS.sub("", line)))
    return hashlib.blake2b(wording.encode(), digest_size=8).hexdigest()
