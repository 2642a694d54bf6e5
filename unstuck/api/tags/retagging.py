"""Putting tags on threads."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_question
from forum.actions.tagging import MOST_AT_ONCE, retag_question, retag_questions
from forum.models import Question
from forum.tags import tags_of
from triage.tag_suggestions import tag_suggestions
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Id, Text

MOST_NAMES = 100


class RetagInput(ActionInput):
    add = serializers.ListField(child=Text(), max_length=MOST_NAMES, default=list)
    remove = serializers.ListField(child=Text(), max_length=MOST_NAMES, default=list)


class BulkRetagInput(RetagInput):
    questions = serializers.ListField(child=Id(), max_length=MOST_AT_ONCE, source="question_ids")


class TagSuggestionOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    why = serializers.CharField()


class ThreadTagsOutput(serializers.Serializer[Any]):
    tags = serializers.ListField(child=serializers.CharField())
    suggestions = TagSuggestionOutput(many=True)


class BulkRetagOutput(serializers.Serializer[Any]):
    changed = serializers.ListField(child=serializers.IntegerField(), help_text="Ids of questions.")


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


def _tags_of(question: Question) -> Response:
    return Response(
        ThreadTagsOutput({"tags": tags_of(question), "suggestions": tag_suggestions(question)}).data
    )


routes: Routes = {
    "questions/<int:question_id>/tags/": ThreadTags,
    "tags/-/retag/": BulkRetag,
}
