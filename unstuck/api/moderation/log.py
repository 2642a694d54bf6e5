from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from forum.access import access_member
from forum.audit import EVERYTHING, find_events
from forum.models import Event, Question, User
from unstuck.api.base import ModeratorView, Routes, actor_of, validated
from unstuck.api.moderation.paging import PagedList
from unstuck.api.serializers import ActionInput
from unstuck.audit.entries import describe
from unstuck.audit.undoing import undo_event


class LogFilter(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(
        [EVERYTHING, *Event.Kind.values], required=False, help_text="Without it, routine events are left out."
    )
    actor = serializers.CharField(required=False, help_text="The username of whoever acted.")
    member = serializers.CharField(required=False, help_text="The username of whoever was acted on.")
    thread = serializers.PrimaryKeyRelatedField(queryset=Question.objects.all(), required=False)

    def validate_actor(self, username: str) -> User:
        try:
            return access_member(self.context["reader"], username)
        except Http404 as error:
            raise serializers.ValidationError(str(error)) from None

    validate_member = validate_actor


class EventOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="event.pk")
    kind = serializers.CharField(source="event.kind")
    actor = serializers.CharField(source="event.actor.username", allow_null=True)
    created_at = serializers.DateTimeField(source="event.created_at")
    reason = serializers.CharField(source="event.reason")
    question = serializers.IntegerField(source="event.question_id", allow_null=True)
    post = serializers.IntegerField(source="event.post_id", allow_null=True)
    details = serializers.DictField(source="event.details")
    sentence = serializers.CharField()
    can_undo = serializers.BooleanField()


class Log(PagedList):
    @extend_schema(summary="Read the audit log", parameters=[LogFilter], responses=EventOutput(many=True))
    def get(self, request: Request) -> Response:
        reader = actor_of(request)
        given = validated(LogFilter(data=request.query_params, context={"reader": reader}))
        entries = describe(reader, self.page_of(find_events(**given)))
        return self.get_paginated_response(EventOutput(entries, many=True).data)


class Undo(ModeratorView):
    @extend_schema(summary="Undo an event of the audit log", request=ActionInput, responses={204: None})
    def post(self, request: Request, event_id: int) -> Response:
        undo_event(actor=actor_of(request), event_id=event_id, **validated(ActionInput(data=request.data)))
        return Response(status=status.HTTP_204_NO_CONTENT)


routes: Routes = {"log/": Log, "log/<int:event_id>/undo/": Undo}
