from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum import limits
from triage.search.filters import Filters, read_constraints
from triage.search.finding import MOST_FOUND, find
from triage.search.query import read_query
from unstuck.api.base import Routes, validated
from unstuck.api.fields import Text
from unstuck.api.paging import Cursor, PageOutput
from unstuck.api.report_serializers import MatchOutput
from unstuck.api.triage import MOST_SIMILAR


class SearchInput(serializers.Serializer[Any]):
    q = Text(max_length=limits.BODY, allow_blank=True, default="", help_text="As in the search box.")
    tag = Text(max_length=limits.TITLE, allow_blank=True, default="", help_text="With spaces between.")
    solved = serializers.BooleanField(allow_null=True, default=None)
    type = Text(max_length=limits.TITLE, allow_blank=True, default="", help_text="The exception's class.")
    framework = Text(max_length=limits.TITLE, allow_blank=True, default="")
    version = Text(max_length=limits.TITLE, allow_blank=True, default="", help_text="Such as torch>=2.1.")
    limit = serializers.IntegerField(
        min_value=1, max_value=MOST_SIMILAR, default=20, help_text="The most results in a page."
    )

    def validate_version(self, text: str) -> list[str]:
        return read_constraints(text)


class SearchQuery(serializers.Serializer[Any]):
    cursor = Cursor()


class MatchingLineOutput(serializers.Serializer[Any]):
    post = serializers.IntegerField(source="post.pk")
    in_answer = serializers.BooleanField(source="post.is_answer")
    text = serializers.CharField()


class SearchResultOutput(serializers.Serializer[Any]):
    thread = MatchOutput(source="match")
    tags = serializers.ListField(child=serializers.CharField())
    line = MatchingLineOutput(allow_null=True)
    exact = serializers.BooleanField(source="is_exact", help_text="It holds every word, or the same error.")


class SearchOutput(PageOutput):
    total = serializers.IntegerField(help_text=f"At most {MOST_FOUND}.")
    truncated = serializers.BooleanField(
        source="is_partial", help_text="So many threads hold the words that older ones were passed over."
    )
    results = SearchResultOutput(many=True)


class Search(APIView):
    stores_nothing = True

    @extend_schema(summary="Search", parameters=[SearchInput, SearchQuery], responses=SearchOutput)
    def get(self, request: Request) -> Response:
        return _search(request, SearchInput(data=request.query_params))

    @extend_schema(
        summary="Search, with a text too long for an address",
        parameters=[SearchQuery],
        request=SearchInput,
        responses=SearchOutput,
    )
    def post(self, request: Request) -> Response:
        """For the following page, post the same body to `next`."""
        return _search(request, SearchInput(data=request.data))


def _search(request: Request, serializer: SearchInput) -> Response:
    given = validated(serializer)
    query = read_query(given["q"], Filters.from_fields(given))
    start = validated(SearchQuery(data=request.query_params))["cursor"] or 0
    end = start + given["limit"]
    found = find(query, limit=given["limit"], offset=start)
    page = vars(found) | {"cursor": end if end < found.total else None}
    return Response(SearchOutput(page, context={"request": request}).data)


routes: Routes = {"search/": Search}
