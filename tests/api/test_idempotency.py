import threading
from datetime import timedelta
from functools import partial
from io import BytesIO

import pytest
from django.db import connection
from django.test.client import encode_multipart
from django.utils import timezone
from PIL import Image

from forum import receipts
from forum.actions.leaving import leave_forum
from forum.actions.purging import purge_secret
from forum.models import Event, Post, Question, Receipt, Upload
from forum.tasks import clear_traffic
from tests.forums import eventually
from tests.racing import at_once, elsewhere, other_connections
from unstuck.api.urls import VIEWS

QUESTION = {"title": "It fails", "body": "My passphrase is correct-horse-battery."}


def send(client, data=QUESTION, route="questions/", key="one"):
    return client.post(f"/api/v1/{route}", data, headers={"Idempotency-Key": key})


def test_a_repeated_request_gets_the_first_reply_and_posts_nothing(api, asker):
    first = send(api(asker))
    again = send(api(asker), dict(reversed(QUESTION.items())), "questions")

    assert (again.status_code, again.content) == (201, first.content)
    assert (first.get("Idempotent-Replayed"), again["Idempotent-Replayed"]) == (None, "true")
    assert Question.objects.count() == 1


def test_every_post_that_stores_something_takes_a_key():
    views = {route: view.cls for route, view in VIEWS.items() if hasattr(view.cls, "post")}

    without = {route for route, view in views.items() if view.post.__code__.co_name != "post_once"}

    assert without == {route for route, view in views.items() if getattr(view, "stores_nothing", False)}
    assert "questions/" in views.keys() - without


def test_keys_belong_to_an_account(api, asker, helper):
    assert send(api(asker)).json()["id"] != send(api(helper)).json()["id"]


def test_a_key_is_refused_with_another_body_or_route(api, asker):
    client = api(asker)
    asked = send(client).json()["id"]

    replies = [send(client, QUESTION | {"title": "Other"}), send(client, route=f"questions/{asked}/answers/")]

    assert [(each.status_code, each.json()["error"]["code"]) for each in replies] == [(422, "key_reused")] * 2
    assert Post.objects.count() == 1


@pytest.mark.parametrize("key", ["", "x" * 256, "é", "a\tb"])
def test_a_malformed_key_is_refused(api, asker, key):
    reply = send(api(asker), key=key)

    assert (reply.status_code, Question.objects.count()) == (400, 0)
    assert "Idempotency-Key" in reply.json()["error"]["message"]


def test_a_failure_is_not_remembered(api, asker):
    assert [send(api(asker), data).status_code for data in ({"title": "No body"}, QUESTION)] == [400, 201]


def test_a_crash_after_the_action_leaves_neither_post_nor_key(api, asker, monkeypatch):
    monkeypatch.setattr(receipts, "_numbers_in", lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        send(api(asker))

    assert not Post.objects.exists()
    assert not Receipt.objects.exists()
    assert not Event.objects.filter(kind="asked").exists()


def test_keys_expire(api, asker):
    client = api(asker)
    send(client)
    send(client, key="two")
    Receipt.objects.update(created_at=timezone.now() - receipts.LIFETIME - timedelta(seconds=1))

    again = send(client, QUESTION | {"title": "Other"})
    clear_traffic()

    assert (again.status_code, Question.objects.count(), Receipt.objects.count()) == (201, 3, 1)


def test_a_replay_needs_a_valid_token_with_the_scope(api, asker):
    client = api(asker)
    send(client)
    asker.tokens.all().delete()

    assert [send(each).status_code for each in (client, api(), api(asker, ["read"]))] == [401, 401, 403]


def test_the_database_holds_no_key_request_or_reply_in_the_clear(api, asker):
    send(api(asker), key="a-telling-key")

    with connection.cursor() as cursor:
        cursor.execute("SELECT receipt::text || encode(sealed_reply, 'escape') FROM forum_receipt AS receipt")
        (stored,) = cursor.fetchone()

    assert "correct-horse" not in stored
    assert "a-telling-key" not in stored


def test_a_purge_erases_the_reply_and_a_retry_still_posts_nothing(api, asker):
    client = api(asker)
    leaked = Question.objects.get(pk=send(client).json()["id"])

    purge_secret(actor=asker, post=leaked.opening, secret="correct-horse-battery")
    again = send(client)

    assert (again.status_code, again.json()["error"]["code"]) == (410, "gone")
    assert (Receipt.objects.get().sealed_reply, Question.objects.count()) == (None, 1)


def test_a_purge_finds_a_reply_by_its_route_and_leaves_those_of_other_threads(api, asker, ask):
    other, leaked = ask(), ask(QUESTION["body"])
    while other.pk in (leaked.pk, leaked.opening.pk):  # a post's id would be taken for a question's
        other = ask()
    client, routes = api(asker), [f"questions/{each.pk}/follow/" for each in (leaked, other)]
    for route in routes:
        send(client, {}, route, key=route)

    purge_secret(actor=asker, post=leaked.opening, secret="correct-horse-battery")

    erased = Receipt.objects.filter(sealed_reply=None)
    assert (erased.count(), send(client, {}, routes[0], key=routes[0]).status_code) == (1, 410)


@pytest.mark.parametrize("erase_posts", [True, False])
def test_no_reply_outlives_an_account_that_it_quotes(api, asker, helper, question, erase_posts):
    answer = send(api(helper), {"body": "Try this."}, f"questions/{question.pk}/answers/").json()
    assert send(api(asker), {}, f"answers/{answer['id']}/accept/").json()["author"] == "helper"

    leave_forum(user=helper, erase_posts=erase_posts)

    assert list(Receipt.objects.values_list("owner", "sealed_reply")) == [(asker.pk, None)]


def test_an_upload_is_known_by_its_content_whatever_its_boundary(api, asker):
    def upload(colour, boundary):
        image = BytesIO()
        Image.new("RGB", (8, 8), colour).save(image, "PNG")
        image.name, _ = "plot.png", image.seek(0)
        return api(asker).post(
            "/api/v1/uploads/",
            encode_multipart(boundary, {"image": image}),
            content_type=f"multipart/form-data; boundary={boundary}",
            headers={"Idempotency-Key": "one"},
        )

    replies = [upload("red", "first"), upload("red", "second"), upload("blue", "first")]

    assert ([reply.status_code for reply in replies], Upload.objects.count()) == ([201, 201, 422], 1)


@pytest.mark.django_db(transaction=True)
def test_twins_at_once_make_one_post_and_get_one_reply(api, asker):
    replies = at_once([partial(send, api(asker)) for _ in range(6)])

    assert len({(reply.status_code, reply.content) for reply in replies}) == 1
    assert [reply.has_header("Idempotent-Replayed") for reply in replies].count(False) == 1
    assert Question.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_waiting_twin_takes_over_when_the_first_fails(api, asker):
    has_begun, may_fail = threading.Event(), threading.Event()

    def fail():
        has_begun.set()
        may_fail.wait(10)
        raise ZeroDivisionError

    first = elsewhere(partial(receipts.once, owner=asker, key="one", request="any", act=fail))
    has_begun.wait(10)
    twin = elsewhere(send, api(asker))
    eventually(lambda: other_connections("wait_event_type = 'Lock'"))
    may_fail.set()

    assert isinstance(first.exception(10), ZeroDivisionError)
    assert (twin.result(10).status_code, Question.objects.count()) == (201, 1)
