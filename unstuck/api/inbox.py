"""One's own notifications, preferences and follows."""

from typing import Any

from django.db.models import BigIntegerField, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from forum.actions.notifications import mark_read, renew_count, set_preference
from forum.inbox.reading import inbox_of, preferences_of
from forum.inbox.wording import sender_of, sentence_for
from forum.models import Notification
from unstuck.api import following
from unstuck.api.base import NewestFirst, Routes, actor_of, validated
from unstuck.api.following import OwnView

MOST_IDS = 100


class InboxQuery(serializers.Serializer[Any]):
    unread = serializers.BooleanField(default=False)


class NotificationOutput(serializers.Serializer[Notification]):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Notification.Kind.choices)
    event = serializers.CharField(source="event.kind")
    text = serializers.SerializerMethodField()
    actor = serializers.SerializerMethodField()
    question = serializers.IntegerField(source="post.question_id")
    title = serializers.CharField(source="post.question.title")
    post = serializers.IntegerField(source="post_id")
    other_question = serializers.IntegerField(source="other_id", allow_null=True)
    url = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField(source="event.created_at")
    read_at = serializers.DateTimeField(allow_null=True)

    def get_text(self, notification: Notification) -> str:
        return sentence_for(notification)

    def get_actor(self, notification: Notification) -> str | None:
        sender = sender_of(notification)
        return sender.username if sender else None

    def get_url(self, notification: Notification) -> str:
        return str(self.context["request"].build_absolute_uri(notification.post.get_absolute_url()))


class ReadInput(serializers.Serializer[Any]):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=BigIntegerField.MAX_BIGINT),
        required=False,
        max_length=MOST_IDS,
    )
    up_to = serializers.IntegerField(required=False)


class CountOutput(serializers.Serializer[Any]):
    unread = serializers.IntegerField()


class PreferenceFields(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Notification.Kind.choices)
    inbox = serializers.BooleanField(required=False)
    email = serializers.BooleanField(required=False)


class Notifications(OwnView, ListAPIView[Notification]):
    serializer_class = NotificationOutput
    pagination_class = NewestFirst

    @extend_schema(summary="Your notifications, newest first", parameters=[InboxQuery])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return self.list(request)

    def get_queryset(self) -> QuerySet[Notification]:
        query = validated(InboxQuery(data=self.request.query_params))
        return inbox_of(actor_of(self.request), only_unread=query["unread"])


class UnreadCount(OwnView):
    @extend_schema(summary="How many of your notifications are unread", responses=CountOutput)
    def get(self, request: Request) -> Response:
        renew_count(user=actor_of(request))
        return Response(CountOutput(actor_of(request)).data)


class Read(OwnView):
    @extend_schema(summary="Mark some or all as read", request=ReadInput, responses=CountOutput)
    def post(self, request: Request) -> Response:
        mark_read(user=actor_of(request), **validated(ReadInput(data=request.data)))
        return Response(CountOutput(actor_of(request)).data)


class Preferences(OwnView):
    @extend_schema(summary="How you hear of each kind of thing", responses=PreferenceFields(many=True))
    def get(self, request: Request) -> Response:
        return Response(PreferenceFields(preferences_of(actor_of(request)), many=True).data)

    @extend_schema(
        summary="Change how you hear of one kind",
        request=PreferenceFields,
        responses=PreferenceFields(many=True),
    )
    def post(self, request: Request) -> Response:
        set_preference(user=actor_of(request), **validated(PreferenceFields(data=request.data)))
        return self.get(request)


routes: Routes = {
    "notifications/": Notifications,
    "notifications/unread/": UnreadCount,
    "notifications/read/": Read,
    "notifications/preferences/": Preferences,
    **following.routes,
}
