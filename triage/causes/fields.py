"""Typed access to what a contributor wrote, with errors that name the field at fault."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class CatalogueError(Exception):
    """A cause's file, or a table of releases, is malformed."""


class FieldError(Exception):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise FieldError(field, str(error)) from error


def https_address(text: str) -> str:
    if not text.startswith("https://"):
        raise ValueError("must be an https:// address")
    return text


class Fields:
    """A TOML table. Each field is taken once; `finish` refuses what is left."""

    def __init__(self, values: Mapping[str, Any], prefix: str = "") -> None:
        self._values = dict(values)
        self._prefix = prefix

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def names(self) -> list[str]:
        return list(self._values)

    def error(self, name: str, problem: str) -> FieldError:
        return FieldError(f"{self._prefix}{name}".rstrip("."), problem)

    def one(self, name: str, convert: Callable[[str], T]) -> T:
        if name not in self._values:
            raise self.error(name, "is missing")
        return self._convert(name, self._values.pop(name), convert)

    def optional(self, name: str, convert: Callable[[str], T]) -> T | None:
        return self.one(name, convert) if name in self._values else None

    def many(self, name: str, convert: Callable[[str], T]) -> tuple[T, ...]:
        """A list of strings. A single string stands for a list of one."""
        if name not in self._values:
            return ()
        value = self._values.pop(name)
        if value == []:
            raise self.error(name, "is an empty list")
        items = value if isinstance(value, list) else [value]
        return tuple(self._convert(name, item, convert) for item in items)

    def table(self, name: str) -> "Fields":
        value = self._values.pop(name, {})
        if not isinstance(value, dict):
            raise self.error(name, "must be a table")
        return Fields(value, f"{self._prefix}{name}.")

    def tables(self, name: str) -> list["Fields"]:
        value = self._values.pop(name, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self.error(name, f"must be written as [[{name}]]")
        return [Fields(item, f"{self._prefix}{name}[{number}].") for number, item in enumerate(value, 1)]

    def finish(self) -> None:
        if self._values:
            raise self.error(self.names()[0], "is not part of the format")

    def _convert(self, name: str, value: object, convert: Callable[[str], T]) -> T:
        if not isinstance(value, str) or not value.strip():
            raise self.error(name, "must be text, and not empty")
        try:
            return convert(value)
        except ValueError as error:
            raise self.error(name, str(error)) from error
