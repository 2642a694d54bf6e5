"""The admins' pages for webhooks."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from unstuck.web.form_pages import form_page
from unstuck.web.paging import newest_page
from unstuck.web.requests import MemberRequest, member_action, moderator_page
from unstuck.web.webhooks.forms import WebhookForm
from unstuck.webhooks import actions
from unstuck.webhooks.access import access_delivery, access_webhook, access_webhooks, require_admin
from unstuck.webhooks.log import KEPT_FOR, deliveries_of, with_health
from unstuck.webhooks.models import Delivery, Webhook

UNSEEN_SECRET = "unseen secret of webhook {}"  # in the session, so that reloading the page repeats nothing


@require_safe
@moderator_page
def webhooks(request: MemberRequest) -> HttpResponse:
    return render(request, "webhooks/webhooks.html", {"rows": with_health(access_webhooks(request.user))})


@require_safe
@never_cache
@moderator_page
def webhook(request: MemberRequest, webhook_id: int) -> HttpResponse:
    webhook = access_webhook(request.user, webhook_id)
    state = request.GET["state"] if request.GET.get("state") in Delivery.State.values else ""
    deliveries, next_after = newest_page(request, deliveries_of(webhook, state=state))
    is_unseen = request.session.pop(UNSEEN_SECRET.format(webhook.pk), False)
    context = {
        "webhook": webhook,
        "secret": webhook.plain_secret if is_unseen else "",
        "deliveries": deliveries,
        "next_after": next_after,
        "state": state,
        "states": Delivery.State.choices,
        "kept_for": KEPT_FOR,
        "soon": timezone.now() + timedelta(minutes=1),
    }
    return render(request, "webhooks/webhook.html", context)


@moderator_page
def add(request: MemberRequest) -> HttpResponse:
    require_admin(request.user)

    def act(**fields: Any) -> HttpResponse:
        return _show_secret(request, actions.add_webhook(actor=request.user, **fields))

    return form_page(request, "webhooks/form.html", WebhookForm, act)


@never_cache
@moderator_page
def edit(request: MemberRequest, webhook_id: int) -> HttpResponse:
    webhook = access_webhook(request.user, webhook_id)

    def act(**fields: Any) -> HttpResponse:
        actions.change_webhook(actor=request.user, webhook=webhook, **fields)
        messages.success(request, "Saved.")
        return redirect(webhook)

    initial = {name: getattr(webhook, name) for name in WebhookForm.base_fields}
    form = partial(WebhookForm, initial=initial | {"tags": " ".join(webhook.tags)})
    return form_page(request, "webhooks/form.html", form, act, webhook=webhook)


@member_action
def press(request: MemberRequest, webhook_id: int, action: Callable[..., object]) -> HttpResponse:
    """A button whose outcome the page shows by itself."""
    webhook = access_webhook(request.user, webhook_id)
    action(actor=request.user, webhook=webhook)
    return redirect(webhook)


@member_action
def rotate(request: MemberRequest, webhook_id: int) -> HttpResponse:
    webhook = access_webhook(request.user, webhook_id)
    return _show_secret(request, actions.rotate_secret(actor=request.user, webhook=webhook))


@member_action
def delete(request: MemberRequest, webhook_id: int) -> HttpResponse:
    actions.delete_webhook(actor=request.user, webhook=access_webhook(request.user, webhook_id))
    messages.success(request, "The webhook is deleted.")
    return redirect("webhooks")


@member_action
def resend(request: MemberRequest, delivery_id: int) -> HttpResponse:
    delivery = access_delivery(request.user, delivery_id)
    actions.resend_delivery(actor=request.user, delivery=delivery)
    messages.success(request, "It will be sent again, under the same id.")
    return redirect(delivery.webhook)


def _show_secret(request: MemberRequest, webhook: Webhook) -> HttpResponse:
    request.session[UNSEEN_SECRET.format(webhook.pk)] = True
    return redirect(webhook)
