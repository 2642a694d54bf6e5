"""Closing and locking threads."""

from collections.abc import Callable
from typing import ClassVar

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from forum.access import access_question
from forum.actions.closing import close_thread, lock_thread, reopen_thread, unlock_thread
from forum.models import Question
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.post_serializers import QuestionOutput
from unstuck.api.threads import question_data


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


routes: Routes = {
    "questions/<int:question_id>/close/": Close,
    "questions/<int:question_id>/reopen/": Reopen,
    "questions/<int:question_id>/lock/": Lock,
    "questions/<int:question_id>/unlock/": Unlock,
}
