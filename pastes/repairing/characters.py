"""Undoes what terminals, browsers and forums do to single characters, and remembers where each one was.

No step adds or removes a newline, so a row of the clean text is the same row of the original.
"""

import html
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

COLOUR_CODES = re.compile(r"(?:\x1b\[[0-9;?]{0,40}[A-Za-z])+")  # as a terminal gets them

_LOOKALIKES = (
    (re.compile("[“”„″]"), '"'),
    (re.compile("[‘’‚′]"), "'"),
    (re.compile("[\x00\xa0\u2002-\u200a\u202f\u3000\x0b\x0c\x85\u2028\u2029]"), " "),
    (re.compile("[\ud800-\udfff]"), "\ufffd"),
)

# ESC[0;31m, also with its ESC shown as a symbol or spelt out, and the "[0;31m" left when ESC is lost
_COLOUR = r"""
    (?:[\x1b␛\ufffd]|\^\[|\\x1b|\\u001b|\\033|\#033) (?:\[[0-9;?]{0,40}[A-Za-z]|\(B)
  | \x1b\]8;[^\x1b\x07\n]{0,500}(?:\x1b\\|\x07)
  | \[[0-9]{1,2}(?:;[0-9]{1,3}){0,8}m(?!\]|[sib]\b)
"""
_ENTITY = r"&(?:amp;)?(?:lt|gt|amp|quot|apos|nbsp|\#[0-9]{2,5}|\#x[0-9a-fA-F]{2,4});"
# The tags that a forum's own HTML puts around a paste; <module> and <string> are not among them
_TAG = r"""
    <pre(?:\ [^<>\n]{0,200})?>(?:<code(?:\ [^<>\n]{0,200})?>)? | (?:</code>)?</pre>
  | </?(?:p|code|blockquote|strong|em|b|i|li|ul|ol)> | <br\ ?/?>
"""
_TYPOGRAPHY = r"[—–]-?> | [→…] | [\ufeff\u200b-\u200d\x08\x1b]"
_DAMAGE = re.compile(
    rf"(?=[\x1b␛\ufffd^\\\#\[&<—–→…\ufeff\u200b-\u200d\x08])({_COLOUR}|{_ENTITY}|{_TAG}|{_TYPOGRAPHY})",
    re.VERBOSE,
)
_SPELLINGS = {"→": "->", "…": "...", "<code>": "`", "</code>": "`"}


@dataclass(frozen=True, slots=True)
class CleanText:
    text: str
    _clean_offsets: list[int]  # the end of each replacement
    _original_offsets: list[int]  # the end of what it replaced

    def original(self, offset: int) -> int:
        """Where the character at `offset` was before cleaning."""
        index = bisect_right(self._clean_offsets, offset) - 1
        position = self._original_offsets[index] + offset - self._clean_offsets[index]
        # An offset inside a replacement that is longer than its original must not run past it.
        return min(position, self._original_offsets[index + 1])


def clean(original: str) -> CleanText:
    pieces = _DAMAGE.split(_plain(original))  # intact text and damage, by turns
    original_offsets = [0, *accumulate(map(len, pieces))]
    pieces[1::2] = map(_replacement, pieces[1::2])
    clean_offsets = [0, *accumulate(map(len, pieces))]
    return CleanText("".join(pieces), clean_offsets[::2], [*original_offsets[::2], len(original)])


def _plain(text: str) -> str:
    for lookalikes, plain in _LOOKALIKES:
        text = lookalikes.sub(plain, text)
    return text


@lru_cache(maxsize=512)
def _replacement(damage: str) -> str:
    """A carriage return stands for a line break that the original does not have."""
    if damage in _SPELLINGS:
        return _SPELLINGS[damage]
    if damage.startswith("&"):
        return _plain(html.unescape(html.unescape(damage))).replace("\n", "\r")
    if damage.startswith("<pre") or damage.endswith("</pre>"):
        return "\r```\r"
    if damage.startswith("<br"):
        return "\r"
    return "-->" if damage[0] in "—–" else ""
