from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum.access import access_question
from forum.actions.merging import merge_questions, unmerge_question
from forum.merge_preview import MergePreview, preview_merge
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Id, given_questions
from unstuck.api.post_serializers import QuestionOutput
from unstuck.api.threads import question_data


class MergeQuery(serializers.Serializer[Any]):
    into = Id(help_text="The id of the question that stays.")


class MergeInput(MergeQuery, ActionInput):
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
        (target,) = given_questions(request.user, [given["into"]])
        merge_questions(actor=actor_of(request), duplicate=duplicate, target=target, reason=given["reason"])
        return Response(question_data(request, access_question(request.user, question_id)))


class Preview(ModeratorView):
    @extend_schema(summary="See what a merge would do", parameters=[MergeQuery], responses=MergePreviewOutput)
    def get(self, request: Request, question_id: int) -> Response:
        duplicate = access_question(request.user, question_id)
        query = validated(MergeQuery(data=request.query_params))
        (target,) = given_questions(request.user, [query["into"]])
        return Response(MergePreviewOutput(preview_merge(duplicate, target)).data)


class Unmerge(ModeratorView):
    @extend_schema(summary="Undo a merge", request=ActionInput, responses=QuestionOutput)
    def post(self, request: Request, question_id: int) -> Response:
        duplicate = access_question(request.user, question_id)
        given = validated(ActionInput(data=request.data))
        unmerge_question(actor=actor_of(request), duplicate=duplicate, reason=given["reason"])
        return Response(question_data(request, access_question(request.user, question_id)))


routes: Routes = {
    "questions/<int:question_id>/merge/": Merge,
    "questions/<int:question_id>/merge/preview/": Preview,
    "questions/<int:question_id>/unmerge/": Unmerge,
}
