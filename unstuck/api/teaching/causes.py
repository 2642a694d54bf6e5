"""The known causes, and moderators' rulings on a thread's."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_question
from triage.causes import FAMILIES
from triage.choices import search_choices
from triage.corrections import rule_on_causes
from triage.models import Correction
from unstuck.api.base import ModeratorView, Routes, actor_of, validated
from unstuck.api.paging import PageQuery, in_order, page_reply, paged
from unstuck.api.serializers import ActionInput, Text


class CauseQuery(PageQuery):
    q = Text(allow_blank=True, default="", help_text="Words of a title, family or id.")


class KnownCauseOutput(serializers.Serializer[Any]):
    id = serializers.CharField()
    family = serializers.ChoiceField(FAMILIES)
    title = serializers.CharField()
    taught = serializers.BooleanField(source="is_taught")


class RulingInput(ActionInput):
    cause = Text(required=False, allow_blank=True, help_text="The right cause's id, or empty for none.")
    dropped = serializers.ListField(child=Text(), required=False, help_text="The ids of all the wrong ones.")
    hidden = serializers.BooleanField(required=False)


class RulingOutput(serializers.Serializer[Any]):
    cause = serializers.CharField()
    dropped = serializers.ListField(child=serializers.CharField())
    hidden = serializers.BooleanField(source="is_hidden")


class Causes(APIView):
    @extend_schema(
        summary="List the known causes", parameters=[CauseQuery], responses=paged(KnownCauseOutput)
    )
    def get(self, request: Request) -> Response:
        query = validated(CauseQuery(data=request.query_params))
        return page_reply(request, KnownCauseOutput, in_order(search_choices(query["q"]), query))


class Ruling(ModeratorView):
    @extend_schema(summary="Read what moderators did to a thread's causes", responses=RulingOutput)
    def get(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        return Response(
            RulingOutput(Correction.objects.filter(question=question).first() or Correction()).data
        )

    @extend_schema(summary="Correct or hide a thread's causes", request=RulingInput, responses=RulingOutput)
    def post(self, request: Request, question_id: int) -> Response:
        """What is left out stays as it is."""
        question = access_question(request.user, question_id)
        given = validated(RulingInput(data=request.data))
        return Response(
            RulingOutput(rule_on_causes(actor=actor_of(request), question=question, **given)).data
        )


routes: Routes = {
    "causes/": Causes,
    "questions/<int:question_id>/diagnosis/": Ruling,
}
