from collections.abc import Callable
from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum import limits
from forum.access import access_post, access_question
from forum.actions.closing import close_thread, lock_thread, reopen_thread, unlock_thread
from forum.actions.editing import hide_post, restore_post
from forum.actions.purging import purge_history, purge_secret
from forum.models import Post, Question
from unstuck.api.authentication import CanModerate, HasScope
from unstuck.api.base import ModeratorView, Routes, actor_of, validated
from unstuck.api.serializers import ActionInput, QuestionOutput, Text
from unstuck.api.threads import question_data


class PostState(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="pk")
    kind = serializers.CharField()
    question = serializers.IntegerField(source="question_id")
    url = serializers.SerializerMethodField()
    author = serializers.CharField(source="author.username", allow_null=True)
    deleted = serializers.BooleanField(source="deleted_at")
    deleted_reason = serializers.CharField()

    def get_url(self, post: Post) -> str:
        return str(self.context["request"].build_absolute_uri(post.get_absolute_url()))


class PurgeInput(ActionInput):
    secret = Text(max_length=limits.SECRET, write_only=True)


class PurgeOutput(serializers.Serializer[Any]):
    posts = serializers.IntegerField(help_text="How many of the thread's posts held it.")


class HistoryPurgeOutput(serializers.Serializer[Any]):
    revisions = serializers.IntegerField()


class AuthorOrModeratorView(APIView):
    permission_classes = [CanModerate | HasScope]


class ThreadChange(ModeratorView):
    change: ClassVar[Callable[..., Question]]

    @extend_schema(request=ActionInput, responses=QuestionOutput)
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        type(self).change(
            actor=actor_of(request), question=question, **validated(ActionInput(data=request.data))
        )
        return Response(question_data(request, access_question(request.user, question_id)))


@extend_schema_view(post=extend_schema(summary="Close a thread to new answers"))
class Close(ThreadChange):
    change = close_thread


@extend_schema_view(post=extend_schema(summary="Reopen a closed thread"))
class Reopen(ThreadChange):
    change = reopen_thread


@extend_schema_view(post=extend_schema(summary="Lock a thread against all but moderators"))
class Lock(ThreadChange):
    change = lock_thread


@extend_schema_view(post=extend_schema(summary="Unlock a thread"))
class Unlock(ThreadChange):
    change = unlock_thread


class Hide(ModeratorView):
    @extend_schema(summary="Hide a post, and uphold its flags", request=ActionInput, responses=PostState)
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        hide_post(actor=actor_of(request), post=post, **validated(ActionInput(data=request.data)))
        return _state(request, post_id)


class Restore(AuthorOrModeratorView):
    @extend_schema(summary="Restore a hidden or deleted post", request=ActionInput, responses=PostState)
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


class HistoryPurge(AuthorOrModeratorView):
    @extend_schema(
        summary="Erase a post's earlier revisions", request=ActionInput, responses=HistoryPurgeOutput
    )
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        count = purge_history(actor=actor_of(request), post=post, **validated(ActionInput(data=request.data)))
        return Response(HistoryPurgeOutput({"revisions": count}).data)


def _state(request: Request, post_id: int) -> Response:
    return Response(PostState(access_post(request.user, post_id), context={"request": request}).data)


routes: Routes = {
    "questions/<int:question_id>/close/": Close,
    "questions/<int:question_id>/reopen/": Reopen,
    "questions/<int:question_id>/lock/": Lock,
    "questions/<int:question_id>/unlock/": Unlock,
    "posts/<int:post_id>/hide/": Hide,
    "posts/<int:post_id>/restore/": Restore,
    "posts/<int:post_id>/purge/": Purge,
    "posts/<int:post_id>/history/purge/": HistoryPurge,
}
