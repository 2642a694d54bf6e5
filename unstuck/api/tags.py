"""Tags: reading them, putting them on threads, and looking after them."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_question
from forum.actions import tag_names
from forum.actions.tag_merging import preview_merge
from forum.actions.tagging import MOST_AT_ONCE, retag_question, retag_questions
from forum.models import Question, Tag
from forum.permissions import is_moderator
from forum.synonyms import access_tag
from forum.tag_directory import find_tags, summarise, summary_of
from forum.tags import tags_of
from triage.tag_suggestions import tag_suggestions
from unstuck.api.base import ModeratorView, Routes, actor_of, validated
from unstuck.api.serializers import ActionInput, Text

MOST_NAMES = 100


class RetagInput(ActionInput):
    add = serializers.ListField(child=Text(), max_length=MOST_NAMES, default=list)
    remove = serializers.ListField(child=Text(), max_length=MOST_NAMES, default=list)


class BulkRetagInput(RetagInput):
    questions = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        max_length=MOST_AT_ONCE,
        source="question_ids",
    )


class DescriptionInput(ActionInput):
    description = Text(max_length=tag_names.LONGEST_DESCRIPTION, allow_blank=True)


class TagNameInput(ActionInput):
    name = Text()


class TagMergeTarget(serializers.Serializer[Any]):
    into = Text()


class TagMergeInput(TagMergeTarget, ActionInput):
    pass


class SeparationInput(ActionInput):
    undo_merge = serializers.BooleanField(default=False)


class TagFilter(serializers.Serializer[Any]):
    q = Text(allow_blank=True, default="", help_text="Part of a name or synonym")


class TagOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField()
    synonyms = serializers.ListField(child=serializers.CharField())
    threads = serializers.IntegerField()


class TagSuggestionOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    why = serializers.CharField()


class ThreadTagsOutput(serializers.Serializer[Any]):
    tags = serializers.ListField(child=serializers.CharField())
    suggestions = TagSuggestionOutput(many=True)


class BulkRetagOutput(serializers.Serializer[Any]):
    changed = serializers.ListField(child=serializers.IntegerField())


class TagMergePreviewOutput(serializers.Serializer[Any]):
    tag = serializers.CharField(source="source.name")
    into = serializers.CharField(source="target.name")
    threads = serializers.IntegerField()
    shared = serializers.IntegerField()
    losing = serializers.IntegerField()
    followers = serializers.IntegerField()
    synonyms = serializers.ListField(child=serializers.CharField())


class MostUsedFirst(PageNumberPagination):
    """A count of threads is no key to page by."""

    page_size = 30
    page_size_query_param = "limit"
    max_page_size = 100


class Tags(GenericAPIView[Any]):
    pagination_class = MostUsedFirst

    @extend_schema(
        operation_id="tags_list", summary="List tags", parameters=[TagFilter], responses=TagOutput(many=True)
    )
    def get(self, request: Request) -> Response:
        part = validated(TagFilter(data=request.query_params))["q"]
        counts: Any = find_tags(part, with_unused=is_moderator(request.user))  # DRF pages lists too
        page: list[tuple[str, int]] | None = self.paginate_queryset(counts)
        return self.get_paginated_response(TagOutput(summarise(page or []), many=True).data)


class TagDetail(APIView):
    @extend_schema(summary="Read a tag, by its name or a synonym", responses=TagOutput)
    def get(self, request: Request, tag_name: str) -> Response:
        return Response(TagOutput(summary_of(access_tag(tag_name))).data)


class ThreadTags(APIView):
    @extend_schema(summary="Read a thread's tags, and triage's suggestions", responses=ThreadTagsOutput)
    def get(self, request: Request, question_id: int) -> Response:
        return _tags_of(access_question(request.user, question_id))

    @extend_schema(summary="Retag a thread", request=RetagInput, responses=ThreadTagsOutput)
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        retag_question(actor=actor_of(request), question=question, **validated(RetagInput(data=request.data)))
        return _tags_of(question)


class BulkRetag(ModeratorView):
    @extend_schema(summary="Retag several threads", request=BulkRetagInput, responses=BulkRetagOutput)
    def post(self, request: Request) -> Response:
        changed = retag_questions(actor=actor_of(request), **validated(BulkRetagInput(data=request.data)))
        return Response(BulkRetagOutput({"changed": changed}).data)


class Description(ModeratorView):
    @extend_schema(summary="Describe a tag", request=DescriptionInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.describe_tag, DescriptionInput, tag_name=tag_name)


class Renaming(ModeratorView):
    @extend_schema(summary="Rename a tag, or reverse a synonym", request=TagNameInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.rename_tag, TagNameInput, tag_name=tag_name)


class Synonyms(ModeratorView):
    @extend_schema(summary="Add a synonym", request=TagNameInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.add_synonym, TagNameInput, tag_name=tag_name)


class TagMerging(ModeratorView):
    @extend_schema(
        summary="Preview a merge of tags", parameters=[TagMergeTarget], responses=TagMergePreviewOutput
    )
    def get(self, request: Request, tag_name: str) -> Response:
        source = access_tag(tag_name)
        target = tag_names.merge_target(source, validated(TagMergeTarget(data=request.query_params))["into"])
        return Response(TagMergePreviewOutput(preview_merge(source, target)).data)

    @extend_schema(summary="Merge a tag into another", request=TagMergeInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.merge_tags, TagMergeInput, tag_name=tag_name)


class Separation(ModeratorView):
    @extend_schema(
        summary="Remove a synonym, or undo its merge", request=SeparationInput, responses=TagOutput
    )
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.separate_synonym, SeparationInput, name=tag_name)


def _tags_of(question: Question) -> Response:
    return Response(
        ThreadTagsOutput({"tags": tags_of(question), "suggestions": tag_suggestions(question)}).data
    )


def _change(request: Request, action: Callable[..., Tag], takes: type[ActionInput], **named: str) -> Response:
    tag = action(actor=actor_of(request), **named, **validated(takes(data=request.data)))
    return Response(TagOutput(summary_of(tag)).data)


routes: Routes = {
    "tags/": Tags,
    "tags/-/retag/": BulkRetag,
    "tags/<str:tag_name>/": TagDetail,
    "tags/<str:tag_name>/describe/": Description,
    "tags/<str:tag_name>/rename/": Renaming,
    "tags/<str:tag_name>/synonyms/": Synonyms,
    "tags/<str:tag_name>/merge/": TagMerging,
    "tags/<str:tag_name>/separate/": Separation,
    "questions/<int:question_id>/tags/": ThreadTags,
}
