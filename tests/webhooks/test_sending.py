"""Signing, retrying and the log."""

import hmac
from base64 import b64decode, b64encode
from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks.webhooks import Webhook as Verifier
from standardwebhooks.webhooks import WebhookVerificationError

from forum.models import Event
from tests.order.database import fresh
from tests.webhooks.receivers import PATH, says
from unstuck.webhooks import actions, sending, tasks, transport
from unstuck.webhooks.models import Attempt, Delivery, Topic, Webhook


@pytest.fixture
def webhook(hook, ask):
    """With one event to send."""
    webhook = hook(Topic.ASKED)
    ask(title="Größe → 大小")
    return webhook


def come_due():
    Delivery.objects.update(due_at=timezone.now())


def test_a_delivery_is_signed_as_the_standard_says(webhook, receiver, deliver):
    deliver()
    deliver()

    [sent] = receiver.received
    signed = f"{sent.headers['webhook-id']}.{sent.headers['webhook-timestamp']}.".encode() + sent.body
    digest = hmac.digest(b64decode(webhook.plain_secret.removeprefix("whsec_")), signed, "sha256")
    assert sent.headers["webhook-signature"] == f"v1,{b64encode(digest).decode()}"
    payload = Verifier(webhook.plain_secret).verify(sent.body, sent.headers)
    assert payload["data"]["question"]["title"] == "Größe → 大小"
    assert Delivery.objects.get().state == "delivered"


def test_the_old_secret_signs_too_for_a_day_after_a_rotation(webhook, receiver, admin, deliver):
    old, new = (
        Verifier(webhook.plain_secret),
        Verifier(actions.rotate_secret(actor=admin, webhook=webhook).plain_secret),
    )
    deliver()
    Webhook.objects.update(rotated_at=timezone.now() - timedelta(hours=25))
    actions.resend_delivery(actor=admin, delivery=Delivery.objects.get())
    deliver()

    during, after = [(each.body, each.headers) for each in receiver.received]
    assert old.verify(*during) == new.verify(*during) == new.verify(*after)
    with pytest.raises(WebhookVerificationError):
        old.verify(*after)


def test_a_failing_delivery_backs_off_gives_up_and_keeps_its_id(webhook, receiver, admin, deliver, caplog):
    receiver.reply, pauses = 500, []
    deliver()
    while (delivery := Delivery.objects.get()).state == "pending":
        pauses.append(round((delivery.due_at - delivery.attempts.last().started_at).total_seconds() / 5) * 5)
        come_due()
        deliver()

    assert pauses == [5, 60, 300, 1800, *(3600 * hours for hours in (2, 5, 10, 14, 20, 24))]
    assert delivery.state == "failed"
    assert "Gave up" in caplog.text
    assert PATH not in caplog.text

    receiver.reply = 200
    actions.resend_delivery(actor=admin, delivery=delivery)
    deliver()

    assert fresh(delivery).state == "delivered"
    assert [attempt.status for attempt in delivery.attempts.all()] == [500] * 11 + [200]
    assert {each.headers["webhook-id"] for each in receiver.received} == {delivery.message_id}


@pytest.mark.parametrize("status", [301, 307, 404, 429])
def test_only_2xx_succeeds_and_no_redirect_is_followed(webhook, receiver, deliver, status):
    receiver.reply = status

    deliver()

    assert [each.path for each in receiver.received] == [PATH]
    assert (Delivery.objects.get().state, Attempt.objects.get().status) == ("pending", status)


def test_nothing_that_a_receiver_says_is_kept(webhook, receiver, deliver):
    receiver.reply = says(f"No such page: {PATH}".encode())

    deliver()

    assert Attempt.objects.get().problem == "Its reply was not HTTP."


def test_a_refused_destination_shows_in_the_log(webhook, receiver, deliver, settings):
    settings.WEBHOOK_ALLOW = []

    deliver()

    assert receiver.connections == 0
    assert Attempt.objects.get().problem.startswith("Refused: 127.0.0.1 is not a public address.")


def test_410_disables_a_webhook_until_it_is_resumed(webhook, receiver, ask, admin, deliver):
    receiver.reply = 410
    ask(title="Waiting by then")
    deliver()
    ask(title="Asked while it is disabled")
    deliver()
    assert (fresh(webhook).state, len(receiver.received)) == ("disabled", 1)
    assert Event.objects.filter(details={"webhook": webhook.pk, "change": "disabled"}).count() == 1

    receiver.reply = 204
    actions.resume_webhook(actor=admin, webhook=webhook)
    deliver()

    assert [each.json["data"]["question"]["title"] for each in receiver.received[1:]] == ["Waiting by then"]


def test_a_pause_holds_all_but_a_ping_and_loses_nothing(webhook, receiver, ask, admin, deliver):
    actions.pause_webhook(actor=admin, webhook=webhook)
    ask()
    actions.ping_webhook(actor=admin, webhook=webhook)
    deliver()
    assert receiver.types == ["ping"]

    actions.resume_webhook(actor=admin, webhook=webhook)
    deliver()

    assert receiver.types == ["ping", Topic.ASKED, Topic.ASKED]


def test_a_ping_is_tried_once(hook, receiver, admin, deliver):
    receiver.reply = 503
    ping = actions.ping_webhook(actor=admin, webhook=hook())

    deliver()

    assert fresh(ping).state == "failed"


def test_a_resend_or_a_deletion_during_an_attempt_stands(webhook, admin, deliver, monkeypatch):
    meanwhile = [
        lambda: actions.resend_delivery(actor=admin, delivery=Delivery.objects.get()),
        lambda: actions.delete_webhook(actor=admin, webhook=webhook),
    ]

    def post(*arguments):
        meanwhile.pop(0)()
        return 500

    monkeypatch.setattr(transport, "post", post)
    deliver()

    assert meanwhile == []
    assert not Attempt.objects.exists()


def test_a_delivery_that_breaks_its_sender_lets_others_by_and_ends(webhook, deliver, monkeypatch):
    monkeypatch.setattr(sending, "payload_of", lambda delivery: 1 / 0)
    for _ in range(11):
        with pytest.raises(ZeroDivisionError):
            deliver()
        assert Delivery.objects.get().due_at > timezone.now()
        come_due()

    deliver()

    assert Delivery.objects.get().state == "failed"


def test_old_deliveries_are_cleared(webhook, admin, deliver):
    deliver()
    Delivery.objects.update(due_at=timezone.now() - timedelta(days=31))
    recent = actions.ping_webhook(actor=admin, webhook=webhook)

    tasks.clear_deliveries()

    assert list(Delivery.objects.all()) == [recent]
    assert not Attempt.objects.exists()


def test_the_database_holds_no_signing_secret(webhook, admin):
    rotated = actions.rotate_secret(actor=admin, webhook=webhook)

    assert [secret[:6] for secret in rotated.signing_secrets] == ["whsec_"] * 2
    assert "whsec_" not in str(Webhook.objects.values().get())


def test_a_lost_secret_key_is_explained_and_rotating_mends_it(webhook, receiver, admin, deliver, settings):
    settings.SECRET_KEY = "another key"
    deliver()
    assert (receiver.received, "Rotate it" in Attempt.objects.get().problem) == ([], True)

    secret = actions.rotate_secret(actor=admin, webhook=webhook).plain_secret
    come_due()
    deliver()

    [sent] = receiver.received
    assert Verifier(secret).verify(sent.body, sent.headers)["type"] == Topic.ASKED
