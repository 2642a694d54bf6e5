"""Describing, renaming and merging tags."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum.actions import tag_names
from forum.actions.tag_merging import preview_merge
from forum.models import Tag
from forum.synonyms import access_tag
from forum.tag_directory import summary_of
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Text
from unstuck.api.tags.directory import TagOutput


class TagDescriptionInput(ActionInput):
    description = Text(max_length=tag_names.LONGEST_DESCRIPTION, allow_blank=True)


class TagNameInput(ActionInput):
    name = Text()


class TagMergeQuery(serializers.Serializer[Any]):
    into = Text(help_text="The name of the tag that stays.")


class TagMergeInput(TagMergeQuery, ActionInput):
    pass


class SeparationInput(ActionInput):
    undo_merge = serializers.BooleanField(default=False)


class TagMergePreviewOutput(serializers.Serializer[Any]):
    tag = serializers.CharField(source="source.name")
    into = serializers.CharField(source="target.name")
    threads = serializers.IntegerField()
    shared = serializers.IntegerField()
    losing = serializers.IntegerField()
    followers = serializers.IntegerField()
    synonyms = serializers.ListField(child=serializers.CharField())


class Description(ModeratorView):
    @extend_schema(summary="Describe a tag", request=TagDescriptionInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.describe_tag, TagDescriptionInput, tag_name=tag_name)


class Renaming(ModeratorView):
    @extend_schema(summary="Rename a tag, or reverse a synonym", request=TagNameInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.rename_tag, TagNameInput, tag_name=tag_name)


class Synonyms(ModeratorView):
    @extend_schema(summary="Add a synonym", request=TagNameInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.add_synonym, TagNameInput, tag_name=tag_name)


class TagMergePreview(ModeratorView):
    @extend_schema(
        summary="See what a merge of tags would do",
        parameters=[TagMergeQuery],
        responses=TagMergePreviewOutput,
    )
    def get(self, request: Request, tag_name: str) -> Response:
        source = access_tag(tag_name)
        target = tag_names.merge_target(source, validated(TagMergeQuery(data=request.query_params))["into"])
        return Response(TagMergePreviewOutput(preview_merge(source, target)).data)


class TagMerging(ModeratorView):
    @extend_schema(summary="Merge a tag into another", request=TagMergeInput, responses=TagOutput)
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.merge_tags, TagMergeInput, tag_name=tag_name)


class Separation(ModeratorView):
    @extend_schema(
        summary="Remove a synonym, or undo its merge", request=SeparationInput, responses=TagOutput
    )
    def post(self, request: Request, tag_name: str) -> Response:
        return _change(request, tag_names.separate_synonym, SeparationInput, name=tag_name)


def _change(request: Request, action: Callable[..., Tag], takes: type[ActionInput], **named: str) -> Response:
    tag = action(actor=actor_of(request), **named, **validated(takes(data=request.data)))
    return Response(TagOutput(summary_of(tag)).data)


routes: Routes = {
    "tags/<str:tag_name>/describe/": Description,
    "tags/<str:tag_name>/rename/": Renaming,
    "tags/<str:tag_name>/synonyms/": Synonyms,
    "tags/<str:tag_name>/merge/": TagMerging,
    "tags/<str:tag_name>/merge/preview/": TagMergePreview,
    "tags/<str:tag_name>/separate/": Separation,
}
