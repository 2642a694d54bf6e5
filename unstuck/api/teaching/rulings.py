"""Moderators' rulings on a thread's causes."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum.access import access_question
from triage.corrections import rule_on_causes, ruling_on
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Text


class RulingInput(ActionInput):
    cause = Text(required=False, allow_blank=True, help_text="The right cause's id, or empty for none.")
    dropped = serializers.ListField(child=Text(), required=False, help_text="The ids of all the wrong ones.")
    hidden = serializers.BooleanField(required=False)


class RulingOutput(serializers.Serializer[Any]):
    cause = serializers.CharField()
    dropped = serializers.ListField(child=serializers.CharField())
    hidden = serializers.BooleanField(source="is_hidden")


class Ruling(ModeratorView):
    @extend_schema(summary="Read what moderators did to a thread's causes", responses=RulingOutput)
    def get(self, request: Request, question_id: int) -> Response:
        return Response(RulingOutput(ruling_on(access_question(request.user, question_id))).data)

    @extend_schema(summary="Correct or hide a thread's causes", request=RulingInput, responses=RulingOutput)
    def post(self, request: Request, question_id: int) -> Response:
        """What is left out stays as it is."""
        question = access_question(request.user, question_id)
        given = validated(RulingInput(data=request.data))
        ruling = rule_on_causes(actor=actor_of(request), question=question, **given)
        return Response(RulingOutput(ruling).data)


routes: Routes = {"questions/<int:question_id>/triage/ruling/": Ruling}
