"""Only admins see webhooks."""

from django.db.models import QuerySet
from django.http import Http404

from forum.models import Visitor
from forum.permissions import is_admin, require
from unstuck.webhooks.models import Delivery, Webhook


def require_admin(user: Visitor) -> None:
    require(is_admin(user), "Only an admin can manage webhooks.")


def access_webhooks(user: Visitor) -> QuerySet[Webhook]:
    require_admin(user)
    return Webhook.objects.order_by("pk")


def access_webhook(user: Visitor, webhook_id: int) -> Webhook:
    webhook = access_webhooks(user).filter(pk=webhook_id).first()
    if webhook is None:
        raise Http404("There is no such webhook.")
    return webhook


def access_delivery(user: Visitor, delivery_id: int) -> Delivery:
    require_admin(user)
    delivery = Delivery.objects.select_related("webhook").filter(pk=delivery_id).first()
    if delivery is None:
        raise Http404("There is no such delivery.")
    return delivery
