"""Reading tags."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.permissions import is_moderator
from forum.synonyms import access_tag
from forum.tag_directory import find_tags, summarise, summary_of
from unstuck.api.base import Routes, validated
from unstuck.api.fields import Text
from unstuck.api.paging import Page, PageQuery, in_order, page_reply, paged


class TagQuery(PageQuery):
    q = Text(allow_blank=True, default="", help_text="Part of a name or synonym.")


class TagOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField()
    synonyms = serializers.ListField(child=serializers.CharField())
    threads = serializers.IntegerField()


class Tags(APIView):
    @extend_schema(summary="List tags, most used first", parameters=[TagQuery], responses=paged(TagOutput))
    def get(self, request: Request) -> Response:
        query = validated(TagQuery(data=request.query_params))
        counts = in_order(find_tags(query["q"], with_unused=is_moderator(request.user)), query)
        return page_reply(request, TagOutput, Page(summarise(counts.results), counts.cursor))


class TagDetail(APIView):
    @extend_schema(summary="Read a tag, by its name or a synonym", responses=TagOutput)
    def get(self, request: Request, tag_name: str) -> Response:
        return Response(TagOutput(summary_of(access_tag(tag_name))).data)


routes: Routes = {
    "tags/": Tags,
    "tags/<str:tag_name>/": TagDetail,
}
