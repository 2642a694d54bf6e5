from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum.access import access_question, visible_questions
from forum.actions.merging import merge_questions, unmerge_question
from forum.merge_preview import MergePreview, preview_merge
from forum.models import Question
from unstuck.api.base import ModeratorView, Routes, actor_of, validated
from unstuck.api.serializers import ActionInput, QuestionOutput
from unstuck.api.threads import question_data


class TargetInput(serializers.Serializer[Any]):
    into = serializers.IntegerField(help_text="The id of the question that stays.")


class MergeInput(TargetInput, ActionInput):
    pass


class MergePreviewOutput(serializers.Serializer[Any]):
    into = serializers.IntegerField(source="target.pk")
    thread = serializers.IntegerField(source="thread.pk", help_text="`into`, unless that is merged too.")
    brings = serializers.SerializerMethodField(help_text="Questions already merged into the duplicate.")
    answers = serializers.IntegerField()
    comments = serializers.IntegerField()
    new_tags = serializers.ListField(child=serializers.CharField())
    new_followers = serializers.IntegerField()
    score_before = serializers.IntegerField()
    score_after = serializers.IntegerField()
    accepted_answer = serializers.IntegerField(source="accepted.pk", allow_null=True)
    also_accepted = serializers.IntegerField(
        source="also_accepted.pk", allow_null=True, help_text="The duplicate's, if the thread has another."
    )

    def get_brings(self, preview: MergePreview) -> list[int]:
        return [question.pk for question in preview.brings]


class Merge(ModeratorView):
    @extend_schema(summary="Merge a duplicate into a question", request=MergeInput, responses=QuestionOutput)
    def post(self, request: Request, question_id: int) -> Response:
        duplicate = access_question(request.user, question_id)
        given = validated(MergeInput(data=request.data))
        target = _target(request, given["into"])
        merge_questions(actor=actor_of(request), duplicate=duplicate, target=target, reason=given["reason"])
        return Response(question_data(request, access_question(request.user, question_id)))


class Preview(ModeratorView):
    @extend_schema(
        summary="See what a merge would do", parameters=[TargetInput], responses=MergePreviewOutput
    )
    def get(self, request: Request, question_id: int) -> Response:
        duplicate = access_question(request.user, question_id)
        target = _target(request, validated(TargetInput(data=request.query_params))["into"])
        return Response(MergePreviewOutput(preview_merge(duplicate, target)).data)


class Unmerge(ModeratorView):
    @extend_schema(summary="Undo a merge", request=ActionInput, responses=QuestionOutput)
    def post(self, request: Request, question_id: int) -> Response:
        duplicate = access_question(request.user, question_id)
        given = validated(ActionInput(data=request.data))
        unmerge_question(actor=actor_of(request), duplicate=duplicate, reason=given["reason"])
        return Response(question_data(request, access_question(request.user, question_id)))


def _target(request: Request, question_id: int) -> Question:
    """Wrong input, not a wrong address: a 404 would say that the duplicate is missing."""
    target = visible_questions(request.user).filter(pk=question_id).first()
    if target is None:
        raise ValidationError(f"There is no question {question_id} to merge into.")
    return target


routes: Routes = {
    "questions/<int:question_id>/merge/": Merge,
    "questions/<int:question_id>/merge/preview/": Preview,
    "questions/<int:question_id>/unmerge/": Unmerge,
}
