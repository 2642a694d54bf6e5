"""Deciding on several duplicates at once, and the decisions that stand."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.merge_preview import preview_several
from triage.duplicates import actions
from triage.duplicates.decided import standing_merges, standing_rejections
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Id, given_questions
from unstuck.api.merging import MergePreviewOutput, MergeQuery
from unstuck.api.paging import PageQuery, newest_first, page_reply, paged


class SelectionQuery(MergeQuery):
    questions = serializers.ListField(child=Id(), min_length=1, max_length=actions.MOST_AT_ONCE)

    def validate_questions(self, question_ids: list[int]) -> list[int]:
        return sorted(set(question_ids))


class DecisionInput(SelectionQuery, ActionInput):
    pass


class DecisionOutput(serializers.Serializer[Any]):
    questions = serializers.ListField(child=serializers.IntegerField())
    into = serializers.IntegerField()


class StandingMergeOutput(serializers.Serializer[Any]):
    question = serializers.IntegerField(source="question_id")
    into = serializers.IntegerField(source="question.merged_into_id")
    moderator = serializers.CharField(source="actor.username")
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class RejectionOutput(serializers.Serializer[Any]):
    question = serializers.IntegerField(source="question_id")
    other = serializers.IntegerField(source="other_id")
    moderator = serializers.CharField(source="moderator.username")
    by_unmerging = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class Preview(ModeratorView):
    @extend_schema(
        summary="See what merging several would do",
        parameters=[SelectionQuery],
        responses=MergePreviewOutput,
    )
    def get(self, request: Request) -> Response:
        given = validated(SelectionQuery(data=request.query_params))
        target, *questions = given_questions(request.user, [given["into"], *given["questions"]])
        actions.check_mergeable(questions, target)
        return Response(MergePreviewOutput(preview_several(questions, target)).data)


def decision_view(decision: str, summary: str) -> type[APIView]:
    class Decide(ModeratorView):
        @extend_schema(summary=summary, request=DecisionInput, responses=DecisionOutput)
        def post(self, request: Request) -> Response:
            given = validated(DecisionInput(data=request.data))
            target, *questions = given_questions(request.user, [given["into"], *given["questions"]])
            decide = actions.DECISIONS[decision]
            decide(actor=actor_of(request), questions=questions, target=target, reason=given["reason"])
            return Response(DecisionOutput(given).data)

    return Decide


class Merges(ModeratorView):
    @extend_schema(
        summary="List the merges that stand", parameters=[PageQuery], responses=paged(StandingMergeOutput)
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, StandingMergeOutput, newest_first(standing_merges(), query))


class Rejections(ModeratorView):
    @extend_schema(
        summary="List the pairs that are kept apart", parameters=[PageQuery], responses=paged(RejectionOutput)
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, RejectionOutput, newest_first(standing_rejections(), query))


routes: Routes = {
    "duplicates/merge/": decision_view("merge", "Merge duplicates into one question, all or none"),
    "duplicates/merge/preview/": Preview,
    "duplicates/unmerge/": decision_view("unmerge", "Undo merges into one question, all or none"),
    "duplicates/reject/": decision_view("reject", "Say that questions are no duplicates of another"),
    "duplicates/reopen/": decision_view("reopen", "Put rejected or unmerged pairs back in the queue"),
    "duplicates/merged/": Merges,
    "duplicates/rejected/": Rejections,
}
