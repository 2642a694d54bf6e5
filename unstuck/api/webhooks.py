from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from forum.tags import clean_tags
from unstuck.api.base import AdminView, Routes, actor_of, validated
from unstuck.api.fields import Text
from unstuck.api.paging import PageQuery, newest_first, page_reply, paged
from unstuck.webhooks import actions
from unstuck.webhooks.access import access_delivery, access_webhook, access_webhooks
from unstuck.webhooks.destinations import LONGEST_URL, read_url
from unstuck.webhooks.log import deliveries_of
from unstuck.webhooks.models import PING, Delivery, Topic, Webhook


class WebhookInput(serializers.Serializer[Any]):
    name = Text(max_length=actions.LONGEST_NAME, allow_blank=True, required=False)
    url = Text(max_length=LONGEST_URL)
    events = serializers.ListField(child=serializers.ChoiceField(Topic.choices), allow_empty=False)
    tags = serializers.ListField(child=Text(), required=False, help_text="Any of these. Empty means all.")
    format = serializers.ChoiceField(Webhook.Format.choices, required=False)

    def validate_url(self, url: str) -> str:
        read_url(url)
        return url

    def validate_tags(self, names: list[str]) -> list[str]:
        return clean_tags(names)


class WebhookOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    url = serializers.CharField()
    events = serializers.ListField(child=serializers.ChoiceField(Topic.choices))
    tags = serializers.ListField(child=serializers.CharField())
    format = serializers.ChoiceField(Webhook.Format.choices)
    state = serializers.ChoiceField(Webhook.State.choices, help_text="A reply of 410 makes it `disabled`.")
    created_at = serializers.DateTimeField()


class WebhookSecretOutput(WebhookOutput):
    secret = serializers.CharField(
        source="plain_secret", help_text="Signs the deliveries. No other route shows it."
    )


class AttemptOutput(serializers.Serializer[Any]):
    started_at = serializers.DateTimeField()
    milliseconds = serializers.IntegerField()
    status = serializers.IntegerField(allow_null=True, help_text="The receiver's.")
    problem = serializers.CharField(help_text="Why there is no status.")


class DeliveryOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    message_id = serializers.CharField(help_text="The `webhook-id` header of every attempt.")
    type = serializers.ChoiceField([*Topic.values, PING], source="topic")
    question = serializers.IntegerField(source="event.question_id", allow_null=True)
    state = serializers.ChoiceField(Delivery.State.choices)
    created_at = serializers.DateTimeField()
    next_attempt_at = serializers.DateTimeField(allow_null=True)
    attempts = AttemptOutput(many=True)


class DeliveryQuery(PageQuery):
    state = serializers.ChoiceField(Delivery.State.choices, required=False)


class Webhooks(AdminView):
    @extend_schema(summary="List the webhooks", parameters=[PageQuery], responses=paged(WebhookOutput))
    def get(self, request: Request) -> Response:
        webhooks = access_webhooks(request.user)
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, WebhookOutput, newest_first(webhooks, query))

    @extend_schema(summary="Add a webhook", request=WebhookInput, responses={201: WebhookSecretOutput})
    def post(self, request: Request) -> Response:
        webhook = actions.add_webhook(actor=actor_of(request), **validated(WebhookInput(data=request.data)))
        return Response(WebhookSecretOutput(webhook).data, status.HTTP_201_CREATED)


class OneWebhook(AdminView):
    @extend_schema(summary="Read a webhook", responses=WebhookOutput)
    def get(self, request: Request, webhook_id: int) -> Response:
        return Response(WebhookOutput(access_webhook(request.user, webhook_id)).data)

    @extend_schema(summary="Change a webhook", request=WebhookInput, responses=WebhookOutput)
    def patch(self, request: Request, webhook_id: int) -> Response:
        webhook = access_webhook(request.user, webhook_id)
        changes = validated(WebhookInput(data=request.data, partial=True))
        webhook = actions.change_webhook(actor=actor_of(request), webhook=webhook, **changes)
        return Response(WebhookOutput(webhook).data)

    @extend_schema(summary="Delete a webhook and its log", responses={204: None})
    def delete(self, request: Request, webhook_id: int) -> Response:
        actions.delete_webhook(actor=actor_of(request), webhook=access_webhook(request.user, webhook_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Pause(AdminView):
    @extend_schema(summary="Hold a webhook's deliveries", request=None, responses=WebhookOutput)
    def post(self, request: Request, webhook_id: int) -> Response:
        webhook = access_webhook(request.user, webhook_id)
        return Response(WebhookOutput(actions.pause_webhook(actor=actor_of(request), webhook=webhook)).data)


class Resume(AdminView):
    @extend_schema(summary="Resume a paused or disabled webhook", request=None, responses=WebhookOutput)
    def post(self, request: Request, webhook_id: int) -> Response:
        webhook = access_webhook(request.user, webhook_id)
        return Response(WebhookOutput(actions.resume_webhook(actor=actor_of(request), webhook=webhook)).data)


class Rotate(AdminView):
    @extend_schema(summary="Give a webhook a new secret", request=None, responses=WebhookSecretOutput)
    def post(self, request: Request, webhook_id: int) -> Response:
        webhook = access_webhook(request.user, webhook_id)
        webhook = actions.rotate_secret(actor=actor_of(request), webhook=webhook)
        return Response(WebhookSecretOutput(webhook).data)


class Ping(AdminView):
    @extend_schema(summary="Send a webhook a test", request=None, responses={202: DeliveryOutput})
    def post(self, request: Request, webhook_id: int) -> Response:
        webhook = access_webhook(request.user, webhook_id)
        delivery = actions.ping_webhook(actor=actor_of(request), webhook=webhook)
        return Response(DeliveryOutput(delivery).data, status.HTTP_202_ACCEPTED)


class Deliveries(AdminView):
    @extend_schema(
        summary="List a webhook's deliveries", parameters=[DeliveryQuery], responses=paged(DeliveryOutput)
    )
    def get(self, request: Request, webhook_id: int) -> Response:
        webhook = access_webhook(request.user, webhook_id)
        query = validated(DeliveryQuery(data=request.query_params))
        deliveries = deliveries_of(webhook, state=query.get("state", ""))
        return page_reply(request, DeliveryOutput, newest_first(deliveries, query))


class Resend(AdminView):
    @extend_schema(summary="Send a delivery again", request=None, responses={202: DeliveryOutput})
    def post(self, request: Request, delivery_id: int) -> Response:
        delivery = access_delivery(request.user, delivery_id)
        delivery = actions.resend_delivery(actor=actor_of(request), delivery=delivery)
        return Response(DeliveryOutput(delivery).data, status.HTTP_202_ACCEPTED)


routes: Routes = {
    "webhooks/": Webhooks,
    "webhooks/<int:webhook_id>/": OneWebhook,
    "webhooks/<int:webhook_id>/pause/": Pause,
    "webhooks/<int:webhook_id>/resume/": Resume,
    "webhooks/<int:webhook_id>/rotate/": Rotate,
    "webhooks/<int:webhook_id>/ping/": Ping,
    "webhooks/<int:webhook_id>/deliveries/": Deliveries,
    "webhooks/deliveries/<int:delivery_id>/resend/": Resend,
}
