"""Takes given text out of strings and rows. It matches in Python, so the text never reaches the database."""

import re
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

NOTE = "[redacted secret]"
# Markdown's escapes and a terminal's line breaks may sit anywhere inside a copy.
NOISE = "\\\r\n"
KEY_LIKE = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{12,}")  # a1b2c3d4e5f6

_WITHOUT_NOISE = str.maketrans("", "", NOISE)


def without_noise(text: str) -> str:
    return text.translate(_WITHOUT_NOISE)


class Eraser:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = sorted({without_noise(secret) for secret in secrets}, key=len, reverse=True)

    @classmethod
    def of_keys_removed(cls, *, before: str, after: str) -> "Eraser":
        """For when nobody names the secret: whatever looks like a key, and was edited out."""
        return cls(set(KEY_LIKE.findall(before)) - set(KEY_LIKE.findall(after)))

    def finds(self, *texts: str) -> bool:
        return any(secret in text for text in map(without_noise, texts) for secret in self._secrets)

    def text(self, text: str) -> str:
        if not self.finds(text):
            return text
        for secret in self._secrets:
            text = _erase(secret, text)
        return text

    def data(self, value: Any) -> Any:
        """A string, or anything that JSON can hold."""
        if isinstance(value, dict):
            return {self.text(key): self.data(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.data(each) for each in value]
        return self.text(value) if isinstance(value, str) else value

    def rows(self, rows: QuerySet[Any], *fields: str) -> int:
        """Returns how many rows it changed."""
        changed = 0
        for pk, *values in rows.values_list("pk", *fields):
            erased = {field: self.data(value) for field, value in zip(fields, values, strict=True)}
            if list(erased.values()) != values:
                changed += rows.model._base_manager.filter(pk=pk).update(**erased)
        return changed


def _erase(secret: str, text: str) -> str:
    bare = without_noise(text)
    if secret not in bare:
        return text
    places = [place for place, character in enumerate(text) if character not in NOISE]
    pieces, kept_from = [], 0
    start = bare.find(secret)
    while start != -1:
        end = start + len(secret)
        pieces += [text[kept_from : places[start]], NOTE]
        kept_from = places[end - 1] + 1
        start = bare.find(secret, end)
    return "".join([*pieces, text[kept_from:]])
