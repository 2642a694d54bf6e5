"""Reading a request's body."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework import parsers
from rest_framework.exceptions import ParseError

DEEPEST = 20  # a refusal quotes the value, which takes a call for each level
MOST_VALUES = 50_000  # a list's items are all checked before its length is
TOO_DEEP = "This JSON is nested too deeply."


class JSONParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            body = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError(TOO_DEEP) from None
        _check_size(body)
        return body


def _check_size(body: Any) -> None:
    level, count = [body], 0
    for _ in range(DEEPEST):
        level = [inner for value in level for inner in _inside(value)]
        count += len(level)
        if count > MOST_VALUES:
            raise ParseError(f"This JSON holds more than {MOST_VALUES:,} values.")
    if level:
        raise ParseError(TOO_DEEP)


def _inside(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
