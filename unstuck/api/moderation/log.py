from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from forum.audit import EVERYTHING, find_events
from forum.models import Event, Question
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Id, Username, given_questions
from unstuck.api.paging import Page, PageQuery, newest_first, page_reply, paged
from unstuck.audit.entries import describe
from unstuck.audit.undoing import undo_event


class LogQuery(PageQuery):
    kind = serializers.ChoiceField(
        [EVERYTHING, *Event.Kind.values], required=False, help_text="Without it, routine events are left out."
    )
    actor = Username(help_text="The username of whoever acted.")
    member = Username(help_text="The username of whoever was acted on.")
    question = Id(required=False, source="thread", help_text="Includes those merged into it.")

    def validate_question(self, question_id: int) -> Question:
        (question,) = given_questions(self.context["request"].user, [question_id])
        return question


class LogEntryOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="event.pk")
    kind = serializers.ChoiceField(Event.Kind.choices, source="event.kind")
    actor = serializers.CharField(source="event.actor.username", allow_null=True)
    created_at = serializers.DateTimeField(source="event.created_at")
    reason = serializers.CharField(source="event.reason")
    question = serializers.IntegerField(source="event.question_id", allow_null=True)
    post = serializers.IntegerField(source="event.post_id", allow_null=True)
    details = serializers.DictField(source="event.details")
    sentence = serializers.CharField()
    can_undo = serializers.BooleanField()


class Log(ModeratorView):
    @extend_schema(summary="Read the audit log", parameters=[LogQuery], responses=paged(LogEntryOutput))
    def get(self, request: Request) -> Response:
        query = validated(LogQuery(data=request.query_params, context={"request": request}))
        filters = {name: value for name, value in query.items() if name not in ("limit", "cursor")}
        events = newest_first(find_events(**filters), query)
        return page_reply(
            request, LogEntryOutput, Page(describe(actor_of(request), events.results), events.cursor)
        )


class Undo(ModeratorView):
    @extend_schema(summary="Undo an event of the audit log", request=ActionInput, responses={204: None})
    def post(self, request: Request, event_id: int) -> Response:
        undo_event(actor=actor_of(request), event_id=event_id, **validated(ActionInput(data=request.data)))
        return Response(status=status.HTTP_204_NO_CONTENT)


routes: Routes = {"log/": Log, "log/<int:event_id>/undo/": Undo}
