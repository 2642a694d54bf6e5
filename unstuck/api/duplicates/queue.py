"""The queue of likely duplicates, and members' suggestions for it."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum import limits
from forum.access import access_question
from triage.duplicates import actions
from triage.duplicates.links import Place
from triage.duplicates.pairs import read_queue
from triage.models import Resemblance
from unstuck.api.base import ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Id, Link, Text, given_questions
from unstuck.api.paging import Cursor, Page, PageQuery, page_reply, paged


class DuplicateSuggestionInput(serializers.Serializer[Any]):
    other = Id(help_text="The question that it repeats.")
    note = Text(max_length=limits.REASON, allow_blank=True, default="")


class PlaceCursor(Cursor):
    def parse(self, text: str) -> Place:
        return Place.parse(text)


class QueueQuery(PageQuery):
    cursor = PlaceCursor()


class DuplicateSuggestionOutput(serializers.Serializer[Any]):
    question = serializers.IntegerField(source="question_id")
    other = serializers.IntegerField(source="other_id")
    member = serializers.CharField(source="member.username")
    note = serializers.CharField()
    created_at = serializers.DateTimeField()


class ThreadSummaryOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="question.pk")
    url = Link(source="question")
    title = serializers.CharField(source="question.title")
    solved = serializers.BooleanField(source="question.solved")
    answer_count = serializers.IntegerField(source="answers")
    error_line = serializers.CharField()
    versions = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))


class PairDifferenceOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    duplicate = serializers.ListField(child=serializers.CharField(), source="mine")
    into = serializers.ListField(child=serializers.CharField(), source="theirs")


class ResemblanceOutput(serializers.Serializer[Any]):
    score = serializers.FloatField()
    strength = serializers.ChoiceField(Resemblance.Strength.choices)
    reasons = serializers.ListField(child=serializers.CharField())


class PairOutput(serializers.Serializer[Any]):
    duplicate = ThreadSummaryOutput()
    into = ThreadSummaryOutput(source="target", help_text="The better one to keep.")
    suggestions = DuplicateSuggestionOutput(source="pair.suggestions", many=True)
    marked_by_source = serializers.BooleanField(source="pair.is_marked")
    match = ResemblanceOutput(source="pair.resemblance", allow_null=True)
    differences = PairDifferenceOutput(many=True)


class Suggest(APIView):
    @extend_schema(
        summary="Suggest that a question repeats another",
        request=DuplicateSuggestionInput,
        responses={201: DuplicateSuggestionOutput},
    )
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        given = validated(DuplicateSuggestionInput(data=request.data))
        (other,) = given_questions(request.user, [given["other"]])
        suggestion = actions.suggest_duplicate(
            actor=actor_of(request), question=question, other=other, note=given["note"]
        )
        return Response(DuplicateSuggestionOutput(suggestion).data, status.HTTP_201_CREATED)


class Queue(ModeratorView):
    @extend_schema(summary="List likely duplicates", parameters=[QueueQuery], responses=paged(PairOutput))
    def get(self, request: Request) -> Response:
        query = validated(QueueQuery(data=request.query_params))
        found = read_queue(after=query["cursor"], size=query["limit"] + 1)
        shown = found[: query["limit"]]
        cursor = shown[-1].pair.place if len(found) > len(shown) else None
        return page_reply(request, PairOutput, Page(shown, cursor))


routes: Routes = {
    "questions/<int:question_id>/suggest-duplicate/": Suggest,
    "duplicates/": Queue,
}
