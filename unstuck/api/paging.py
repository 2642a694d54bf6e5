"""Every list pages one way: it takes `limit` and `cursor`, and gives `results` and `next`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from forum.paging import page_by_id

Row = TypeVar("Row")
Stored = TypeVar("Stored", bound=Model)

PAGE_SIZE = 30
LARGEST_PAGE = 100


@dataclass(frozen=True)
class Page(Generic[Row]):
    results: list[Row]
    cursor: object  # where the next page starts, or None after the last


@extend_schema_field(str)
class Cursor(serializers.Field[Any, str, str, Any]):
    """Text to the client, so that a list may change what it holds. Most hold a number."""

    default_error_messages = {"invalid": "Take this from `next` in the page before."}

    def __init__(self) -> None:
        super().__init__(default=None, help_text="Where the page starts. Follow `next`, which holds it.")

    def to_internal_value(self, data: str) -> Any:
        try:
            return self.parse(str(data))
        except ValueError:
            self.fail("invalid")

    def parse(self, text: str) -> Any:
        if not re.fullmatch("[0-9]{1,18}", text):
            raise ValueError(text)
        return int(text)


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(
        min_value=1, max_value=LARGEST_PAGE, default=PAGE_SIZE, help_text="The most results in a page."
    )
    cursor = Cursor()


class PageOutput(serializers.Serializer[Any]):
    """Takes a `Page`, or a dict with its fields. Subclasses add `results`."""

    next = serializers.SerializerMethodField(
        help_text="The address of the next page, or null after the last."
    )

    @extend_schema_field(serializers.URLField(allow_null=True))
    def get_next(self, page: Page[Any] | Mapping[str, Any]) -> str | None:
        cursor = page.cursor if isinstance(page, Page) else page["cursor"]
        if cursor is None:
            return None
        return replace_query_param(self.context["request"].build_absolute_uri(), "cursor", str(cursor))


@cache
def paged(output: type[serializers.Serializer[Any]]) -> type[PageOutput]:
    """The serializer of a page of `output`."""
    name = output.__name__.removesuffix("Output")
    return type(f"{name}PageOutput", (PageOutput,), {"results": output(many=True)})


def page_reply(request: Request, output: type[serializers.Serializer[Any]], page: Page[Any]) -> Response:
    return Response(paged(output)(page, context={"request": request}).data)


def newest_first(rows: QuerySet[Stored], query: Mapping[str, Any]) -> Page[Stored]:
    """The cursor is an id."""
    return Page(*page_by_id(rows, after=query["cursor"], size=query["limit"]))


def in_order(rows: Sequence[Row], query: Mapping[str, Any]) -> Page[Row]:
    """For a ranking, which has no key to page by. The cursor is a position."""
    start = query["cursor"] or 0
    end = start + query["limit"]
    return Page(list(rows[start:end]), end if end < len(rows) else None)
