"""The duplicate queue, its groups, and decisions on them."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from forum.access import access_question, visible_questions
from forum.merge_preview import preview_several
from forum.models import Question
from triage.duplicates import actions
from triage.duplicates.decided import standing_merges, standing_rejections
from triage.duplicates.groups import read_groups, read_members
from triage.duplicates.pairs import read_queue
from unstuck.api import duplicate_serializers as shapes
from unstuck.api.base import ModeratorView, NewestFirst, Routes, actor_of, validated
from unstuck.api.merging import MergePreviewOutput


class Suggest(APIView):
    @extend_schema(
        summary="Suggest that a question repeats another",
        request=shapes.DuplicateSuggestionInput,
        responses={201: shapes.DuplicateSuggestionOutput},
    )
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        given = validated(shapes.DuplicateSuggestionInput(data=request.data))
        (other,) = _questions(request, [given["other"]])
        suggestion = actions.suggest_duplicate(
            actor=actor_of(request), question=question, other=other, note=given["note"]
        )
        return Response(shapes.DuplicateSuggestionOutput(suggestion).data, status.HTTP_201_CREATED)


class Queue(ModeratorView):
    @extend_schema(
        summary="List likely duplicates", parameters=[shapes.QueueQuery], responses=shapes.PairPageOutput
    )
    def get(self, request: Request) -> Response:
        given = validated(shapes.QueueQuery(data=request.query_params))
        found = read_queue(after=given.get("cursor"), size=given["limit"] + 1)
        shown = found[: given["limit"]]
        cursor = shown[-1].pair.place if len(found) > len(shown) else None
        page = {"next": _link(request, cursor), "results": shown}
        return Response(shapes.PairPageOutput(page, context={"request": request}).data)


class Groups(ModeratorView):
    @extend_schema(
        summary="List groups of threads with one error and cause",
        operation_id="duplicates_groups_list",
        parameters=[shapes.GroupsQuery],
        responses=shapes.GroupPageOutput,
    )
    def get(self, request: Request) -> Response:
        given = validated(shapes.GroupsQuery(data=request.query_params))
        found = read_groups(start=given["cursor"], size=given["limit"])
        page = {"next": _link(request, found.next_start), "results": found.groups}
        return Response(shapes.GroupPageOutput(page).data)


class GroupMembers(ModeratorView):
    @extend_schema(
        summary="List a group's threads", parameters=[shapes.MembersQuery], responses=shapes.MembersOutput
    )
    def get(self, request: Request, fingerprint: str) -> Response:
        given = validated(shapes.MembersQuery(data=request.query_params))
        members = read_members(fingerprint, given["cause"], target_id=given.get("target"))
        if members is None:
            raise Http404("There is no such group, or nothing is left to decide in it.")
        start, end = given["cursor"], given["cursor"] + given["limit"]
        page = vars(members) | {
            "next": _link(request, end if end < len(members.candidates) else None),
            "results": members.candidates[start:end],
        }
        return Response(shapes.MembersOutput(page, context={"request": request}).data)


class Preview(ModeratorView):
    @extend_schema(
        summary="See what merging several would do",
        parameters=[shapes.Selection],
        responses=MergePreviewOutput,
    )
    def get(self, request: Request) -> Response:
        given = validated(shapes.Selection(data=request.query_params))
        target, *questions = _questions(request, [given["target"], *given["questions"]])
        actions.check_mergeable(questions, target)
        return Response(MergePreviewOutput(preview_several(questions, target)).data)


def decision_view(decision: str, summary: str) -> type[APIView]:
    class Decide(ModeratorView):
        @extend_schema(summary=summary, request=shapes.DecisionInput, responses=shapes.Selection)
        def post(self, request: Request) -> Response:
            given = validated(shapes.DecisionInput(data=request.data))
            target, *questions = _questions(request, [given["target"], *given["questions"]])
            decide = actions.DECISIONS[decision]
            decide(actor=actor_of(request), questions=questions, target=target, reason=given["reason"])
            return Response(shapes.Selection(given).data)

    return Decide


@extend_schema(summary="List the merges that stand, newest first")
class Merges(ModeratorView, generics.ListAPIView[Any]):
    queryset = standing_merges()
    serializer_class = shapes.StandingMergeOutput
    pagination_class = NewestFirst


@extend_schema(summary="List the pairs that are kept apart, newest first")
class Rejections(ModeratorView, generics.ListAPIView[Any]):
    queryset = standing_rejections()
    serializer_class = shapes.RejectionOutput
    pagination_class = NewestFirst


def _questions(request: Request, question_ids: list[int]) -> list[Question]:
    """Wrong input, not a wrong address, so a missing one is no 404."""
    found = visible_questions(request.user).in_bulk(question_ids)
    for question_id in question_ids:
        if question_id not in found:
            raise ValidationError(f"There is no question {question_id}.")
    return [found[question_id] for question_id in question_ids]


def _link(request: Request, cursor: object) -> str | None:
    return (
        None if cursor is None else replace_query_param(request.build_absolute_uri(), "cursor", str(cursor))
    )


routes: Routes = {
    "questions/<int:question_id>/suggest-duplicate/": Suggest,
    "duplicates/": Queue,
    "duplicates/groups/": Groups,
    "duplicates/groups/<slug:fingerprint>/": GroupMembers,
    "duplicates/merge/": decision_view("merge", "Merge duplicates into one question, all or none"),
    "duplicates/merge/preview/": Preview,
    "duplicates/unmerge/": decision_view("unmerge", "Undo merges into one question, all or none"),
    "duplicates/reject/": decision_view("reject", "Say that questions are no duplicates of another"),
    "duplicates/reopen/": decision_view("reopen", "Put rejected or unmerged pairs back in the queue"),
    "duplicates/merged/": Merges,
    "duplicates/rejected/": Rejections,
}
