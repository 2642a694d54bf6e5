"""The admins' pages and routes. tests/roles has who may use those that write."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.accounts import grant_role
from forum.models import Event, User
from tests.webhooks.receivers import PATH
from unstuck.webhooks import actions
from unstuck.webhooks.models import Webhook

SCOPES = ["read", "write", "moderate"]
PAGES, API = "/moderation/webhooks/", "/api/v1/webhooks/"


@pytest.fixture
def fields(receiver):
    return {"url": receiver.url, "events": ["question.asked"], "format": "json"}


def test_a_page_shows_a_secret_once(signed_in, admin, fields):
    browser = signed_in(admin)

    added = browser.post(f"{PAGES}add/", fields | {"name": "<b>Bot</b>", "tags": "Torch, jax"}, follow=True)
    first = Webhook.objects.get()
    rotated = browser.post(f"{first.get_absolute_url()}rotate/", follow=True)
    second = Webhook.objects.get()

    assert first.tags == ["torch", "jax"]
    assert first.plain_secret in added.text
    assert "<b>Bot" not in added.text
    assert "no-store" in added["Cache-Control"]
    assert second.plain_secret in rotated.text
    assert first.plain_secret not in rotated.text
    for page in (PAGES, first.get_absolute_url(), f"{first.get_absolute_url()}edit/"):
        assert "whsec_" not in browser.get(page).text


def test_a_mistake_in_the_form_loses_nothing(signed_in, admin, hook):
    page = f"{hook(name='Bot', tags=['torch', 'jax']).get_absolute_url()}edit/"
    assert 'value="torch jax"' in signed_in(admin).get(page).text

    reply = signed_in(admin).post(page, {"url": "chat.test/hook", "name": "Renamed", "format": "slack"})

    assert reply.status_code == 400
    for words in ("starting with https://", "Choose at least one event", "chat.test/hook", "Renamed"):
        assert words in reply.text
    assert Webhook.objects.get().name == "Bot"


def test_the_api_manages_a_webhook_from_start_to_end(api, admin, fields, receiver, ask, deliver):
    client = api(admin, SCOPES)
    added = client.post(API, fields | {"tags": ["slurm"]}).json()
    route = f"{API}{added['id']}/"
    assert added.pop("secret") == Webhook.objects.get().plain_secret
    assert client.get(API).json()["results"] == [added]
    assert client.patch(route, {"name": "Bot"}).json() == client.get(route).json() == added | {"name": "Bot"}

    receiver.reply = 500
    question = ask(tags=["slurm"])
    ping = client.post(f"{route}ping/").json()
    deliver()
    [waiting] = client.get(f"{route}deliveries/?state=pending").json()["results"]
    assert (ping["type"], ping["question"], waiting["question"]) == ("ping", None, question.pk)
    assert waiting["next_attempt_at"] > waiting["attempts"][0]["started_at"]

    receiver.reply = 200
    assert client.post(f"{API}deliveries/{waiting['id']}/resend/").status_code == 202
    deliver()
    [sent] = client.get(f"{route}deliveries/?state=delivered").json()["results"]
    assert [attempt["status"] for attempt in sent["attempts"]] == [500, 200]
    assert sent["message_id"] == receiver.received[-1].headers["webhook-id"]

    assert client.delete(route).status_code == 204
    assert client.get(route).status_code == 404


@pytest.mark.parametrize(
    "mistake", [{"url": "chat.test"}, {"events": []}, {"events": ["x"]}, {"tags": ["a b"]}, {"format": "xml"}]
)
def test_the_api_names_the_field_at_fault(api, admin, fields, mistake):
    reply = api(admin, SCOPES).post(API, fields | mistake)

    assert reply.status_code == 400
    assert reply.json()["error"]["fields"].keys() == mistake.keys()


def test_there_is_a_limit_to_their_number(api, admin, fields, hook, monkeypatch):
    monkeypatch.setattr(actions, "MOST_WEBHOOKS", 1)
    hook()

    assert "Delete one first" in api(admin, SCOPES).post(API, fields).json()["error"]["message"]


def test_a_moderator_sees_only_that_one_was_changed(signed_in, api, moderator, admin, hook, receiver):
    webhook = actions.change_webhook(actor=admin, webhook=hook(), url=f"{receiver.url}-2")
    browser, client = signed_in(moderator), api(moderator, SCOPES)

    pages = [browser.get(PAGES + end) for end in ("", "add/", f"{webhook.pk}/", f"{webhook.pk}/edit/")]
    routes = [client.get(API + end) for end in ("", f"{webhook.pk}/", f"{webhook.pk}/deliveries/")]

    assert {reply.status_code for reply in [*pages, *routes]} == {403}
    log = browser.get("/moderation/log/").text
    assert f"changed webhook {webhook.pk}" in log
    assert PAGES not in log
    assert PATH not in log + str(list(Event.objects.values()))
    assert PAGES in signed_in(admin).get("/moderation/log/").text


def test_a_former_admin_cannot_have_a_secret_replayed(api, admin, fields):
    client, key = api(admin, SCOPES), {"Idempotency-Key": "one"}
    assert "secret" in client.post(API, fields, headers=key).json()

    grant_role(user=admin, role=User.Role.MODERATOR)

    assert client.post(API, fields, headers=key).status_code == 403
    assert client.post(API, {}).status_code == 403


def test_the_log_shows_attempts_for_the_same_queries_however_many(
    signed_in, admin, hook, receiver, ask, deliver
):
    def look():
        ask()
        deliver()
        with CaptureQueriesContext(connection) as queries:
            return browser.get(PAGES).text + browser.get(webhook.get_absolute_url()).text, len(queries)

    browser, webhook, receiver.reply = signed_in(admin), hook(), 302
    _, few = look()
    hook()
    ask()
    pages, many = look()

    assert many == few
    assert "3 pending" in pages
    assert "Status 302. Redirects are not followed" in pages
    assert PATH not in pages
