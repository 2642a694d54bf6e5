"""One's own notifications and preferences."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum.actions.notifications import mark_read, renew_count, set_preference
from forum.bylines import byline
from forum.inbox.reading import inbox_of, preferences_of
from forum.inbox.wording import sender_of, sentence_for
from forum.models import Event, Notification
from unstuck.api.base import OwnView, Routes, actor_of, validated
from unstuck.api.fields import Id, Link
from unstuck.api.paging import PageQuery, in_order, newest_first, page_reply, paged

MOST_IDS = 100


class InboxQuery(PageQuery):
    unread = serializers.BooleanField(default=False)


class NotificationOutput(serializers.Serializer[Notification]):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Notification.Kind.choices)
    event = serializers.ChoiceField(Event.Kind.choices, source="event.kind")
    sentence = serializers.SerializerMethodField()
    actor = serializers.SerializerMethodField()
    question = serializers.IntegerField(source="post.question_id")
    title = serializers.CharField(source="post.question.title")
    post = serializers.IntegerField(source="post_id")
    other = serializers.IntegerField(
        source="other_id", allow_null=True, help_text="A second question that it is about."
    )
    url = Link(source="post")
    created_at = serializers.DateTimeField(source="event.created_at")
    read_at = serializers.DateTimeField(allow_null=True)

    def get_sentence(self, notification: Notification) -> str:
        return sentence_for(notification)

    def get_actor(self, notification: Notification) -> str | None:
        return byline(sender_of(notification), reader=self.context["request"].user)


class ReadInput(serializers.Serializer[Any]):
    ids = serializers.ListField(child=Id(), required=False, max_length=MOST_IDS)
    up_to = Id(required=False, help_text="The id of the newest to mark.")


class UnreadOutput(serializers.Serializer[Any]):
    unread = serializers.IntegerField(help_text="The count stops at 1,000.")


class PreferenceInput(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Notification.Kind.choices)
    inbox = serializers.BooleanField(required=False)
    email = serializers.BooleanField(required=False)


class PreferenceOutput(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Notification.Kind.choices)
    inbox = serializers.BooleanField()
    email = serializers.BooleanField()


class Notifications(OwnView):
    @extend_schema(
        summary="List your notifications", parameters=[InboxQuery], responses=paged(NotificationOutput)
    )
    def get(self, request: Request) -> Response:
        query = validated(InboxQuery(data=request.query_params))
        inbox = inbox_of(actor_of(request), only_unread=query["unread"])
        return page_reply(request, NotificationOutput, newest_first(inbox, query))


class UnreadCount(OwnView):
    @extend_schema(summary="Count your unread notifications", responses=UnreadOutput)
    def get(self, request: Request) -> Response:
        renew_count(user=actor_of(request))
        return Response(UnreadOutput(actor_of(request)).data)


class Read(OwnView):
    @extend_schema(summary="Mark some or all as read", request=ReadInput, responses=UnreadOutput)
    def post(self, request: Request) -> Response:
        mark_read(user=actor_of(request), **validated(ReadInput(data=request.data)))
        return Response(UnreadOutput(actor_of(request)).data)


class Preferences(OwnView):
    @extend_schema(
        summary="List how you hear of each kind of thing",
        parameters=[PageQuery],
        responses=paged(PreferenceOutput),
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, PreferenceOutput, in_order(preferences_of(actor_of(request)), query))

    @extend_schema(
        summary="Change how you hear of one kind", request=PreferenceInput, responses=PreferenceOutput
    )
    def post(self, request: Request) -> Response:
        given = validated(PreferenceInput(data=request.data))
        set_preference(user=actor_of(request), **given)
        return Response(PreferenceOutput(actor_of(request).preferences.get(kind=given["kind"])).data)


routes: Routes = {
    "notifications/": Notifications,
    "notifications/unread/": UnreadCount,
    "notifications/read/": Read,
    "notifications/preferences/": Preferences,
}
