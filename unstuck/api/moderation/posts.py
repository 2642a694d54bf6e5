"""Hiding and restoring posts, and erasing what leaked in them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum import limits
from forum.access import access_post
from forum.actions.editing import hide_post, restore_post
from forum.actions.purging import purge_history, purge_secret
from forum.models import Post
from unstuck.api.base import ActionInput, AuthorOrModeratorView, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Byline, IsBot, Link, Text


class PostStateOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="pk")
    kind = serializers.ChoiceField(Post.Kind.choices)
    question = serializers.IntegerField(source="question_id")
    url = Link(source="*")
    author = Byline()
    author_is_bot = IsBot(source="author")
    deleted = serializers.BooleanField(source="is_deleted")
    deleted_reason = serializers.CharField()


class PurgeInput(ActionInput):
    secret = Text(max_length=limits.SECRET, write_only=True)


class PurgeOutput(serializers.Serializer[Any]):
    posts = serializers.IntegerField(help_text="How many of the thread's posts held it.")


class RevisionPurgeOutput(serializers.Serializer[Any]):
    revisions = serializers.IntegerField()


class Hide(ModeratorView):
    @extend_schema(
        summary="Hide a post, and uphold its flags", request=ActionInput, responses=PostStateOutput
    )
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        hide_post(actor=actor_of(request), post=post, **validated(ActionInput(data=request.data)))
        return _state(request, post_id)


class Restore(AuthorOrModeratorView):
    @extend_schema(summary="Restore a hidden or deleted post", request=ActionInput, responses=PostStateOutput)
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        restore_post(actor=actor_of(request), post=post, **validated(ActionInput(data=request.data)))
        return _state(request, post_id)


class Purge(AuthorOrModeratorView):
    @extend_schema(summary="Erase a leaked secret for good", request=PurgeInput, responses=PurgeOutput)
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        count = purge_secret(actor=actor_of(request), post=post, **validated(PurgeInput(data=request.data)))
        return Response(PurgeOutput({"posts": count}).data)


class RevisionPurge(AuthorOrModeratorView):
    @extend_schema(
        summary="Erase a post's earlier revisions", request=ActionInput, responses=RevisionPurgeOutput
    )
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        count = purge_history(actor=actor_of(request), post=post, **validated(ActionInput(data=request.data)))
        return Response(RevisionPurgeOutput({"revisions": count}).data)


def _state(request: Request, post_id: int) -> Response:
    return Response(PostStateOutput(access_post(request.user, post_id), context={"request": request}).data)


routes: Routes = {
    "posts/<int:post_id>/hide/": Hide,
    "posts/<int:post_id>/restore/": Restore,
    "posts/<int:post_id>/purge/": Purge,
    "posts/<int:post_id>/revisions/purge/": RevisionPurge,
}
