"""Typed reading of a record's fields. A field that is absent or null has its type's empty value."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from forum.importers.records import Unreadable
from pastes.secrets import make_storable

LONGEST_ID = 200
LARGEST_NUMBER = 2**31 - 1
WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+\S*", re.IGNORECASE)
EPOCH_SECONDS = re.compile(r"\d{9,10}(\.\d+)?")  # 1700000000
EPOCH_MILLISECONDS = re.compile(r"\d{12,13}")
FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def is_web_address(text: str) -> bool:
    with suppress(ValueError):
        return bool(WEB_ADDRESS.fullmatch(text) and urlsplit(text).hostname)
    return False


class Fields:
    def __init__(self, value: object, path: str = "") -> None:
        if not isinstance(value, Mapping):
            raise Unreadable(f"{path or 'a record'} must be an object, not {_shown(value)}")
        self.values: Mapping[str, Any] = value
        self.path = f"{path}." if path else ""

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def __getitem__(self, name: str) -> Any:
        """pandas writes NaN for a missing value, and 12.0 for a whole number in a column that has one."""
        value = self.values.get(name)
        if isinstance(value, float) and (math.isnan(value) or value.is_integer()):
            return None if math.isnan(value) else int(value)
        return value

    def text(self, name: str) -> str:
        value = self[name]
        if isinstance(value, bool | list | dict):
            raise self.wrong(name, "text")
        return "" if value is None else make_storable(str(value))

    def id(self, name: str, *, required: bool = True) -> str:
        value = self.text(name)
        if required and not value.strip():
            raise Unreadable(f"{self.path}{name} is missing")
        if len(value) > LONGEST_ID:
            raise self.wrong(name, f"at most {LONGEST_ID} characters long")
        return value

    def number(self, name: str) -> int:
        with suppress(ValueError):
            value = float(self.text(name) or 0)
            if value.is_integer() and abs(value) <= LARGEST_NUMBER:
                return int(value)
        raise self.wrong(name, "a whole number")

    def flag(self, name: str) -> bool:
        value = FLAGS.get(str(self[name] or "").strip().lower())
        if value is None:
            raise self.wrong(name, "true or false")
        return value

    def date(self, name: str) -> datetime | None:
        """A time with no zone is in UTC."""
        text = self.text(name).strip().upper().removesuffix(" UTC")
        if not text:
            return None
        if EPOCH_SECONDS.fullmatch(text):
            return datetime.fromtimestamp(float(text), UTC)
        if EPOCH_MILLISECONDS.fullmatch(text):
            return datetime.fromtimestamp(int(text) / 1000, UTC)
        with suppress(ValueError, OverflowError):
            date = datetime.fromisoformat(text)
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
        raise self.wrong(name, "an ISO date such as 2024-03-01T09:30:00Z")

    def link(self, name: str) -> str:
        """Anything but a web address is dropped, since pages link to it."""
        address = self.text(name).strip().replace(" ", "%20")
        return address if is_web_address(address) else ""

    def child(self, name: str) -> "Fields":
        return Fields(self[name] or {}, f"{self.path}{name}")

    def children(self, name: str) -> list["Fields"]:
        return [Fields(item, f"{self.path}{name}[{n}]") for n, item in enumerate(self.items(name))]

    def items(self, name: str) -> list[Any]:
        value = self[name] or []
        if not isinstance(value, list):
            raise self.wrong(name, "a list")
        return value

    def names(self, name: str) -> list[str]:
        """Tags or labels: a list of names or of objects with a `name`, or one text with commas."""
        items = re.split("[,;|]", self[name]) if isinstance(self[name], str) else self.items(name)
        named = (item if isinstance(item, dict) else {"name": item} for item in items)
        return [Fields(item, f"{self.path}{name}[{n}]").text("name") for n, item in enumerate(named)]

    def wrong(self, name: str, expected: str) -> Unreadable:
        return Unreadable(f"{self.path}{name} must be {expected}, not {_shown(self[name])}")


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return "null" if value is None else repr(value[:40] if isinstance(value, str) else value)
