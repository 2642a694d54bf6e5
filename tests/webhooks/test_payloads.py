"""What deliveries say."""

import json
import re

import pytest

from forum.actions.accepting import unaccept_answer
from forum.actions.editing import hide_post, restore_post
from forum.actions.flagging import flag_post
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.purging import purge_secret
from tests import texts
from tests.sandbox import CHECKOUT
from unstuck.personal_data.deletion import delete_account
from unstuck.webhooks.actions import ping_webhook, resend_delivery
from unstuck.webhooks.models import Delivery, Topic

LOUD = "<!channel> <https://a.test|x> & @here `*b*` [c](https://a.test)"
TAMED = "`&lt;!channel&gt; &lt;https://a.test|x&gt; &amp; @\u200bhere '*b*' [c](https://a.test)`"


@pytest.fixture
def all_happens(ask, solve, work, moderator, outsider):
    def happen(title="Shapes differ", body=texts.SHAPE_ERROR):
        question, duplicate = ask(title=title, body=body), ask(title=title)
        work()
        solve(question)
        merge_questions(actor=moderator, duplicate=duplicate, target=question)
        flag_post(flagger=outsider, post=question.accepted_answer, kind="secret", note="A private note")
        return question, duplicate

    return happen


def first_of_each(receiver):
    return {each.json["type"]: each.json["data"] for each in reversed(receiver.received)}


def test_each_payload_describes_its_event(hook, receiver, all_happens, deliver, settings):
    hook()
    question, duplicate = all_happens()

    deliver()

    data = first_of_each(receiver)
    assert data[Topic.SOLVED]["question"] == {
        "id": question.pk,
        "url": f"{settings.SITE_URL}/questions/{question.pk}/shapes-differ/",
        "title": "Shapes differ",
        "author": "asker",
        "tags": ["torch"],
        "solved": True,
    }
    assert "mat1 and mat2" in data[Topic.ASKED]["question"]["excerpt"]
    assert data[Topic.TRIAGED]["triage"]["error_line"].startswith("RuntimeError: mat1 and mat2")
    assert data[Topic.TRIAGED]["triage"]["causes"][0]["id"] == "torch-linear-input-size"
    assert data[Topic.ANSWERED]["answer"] == data[Topic.SOLVED]["answer"]
    assert data[Topic.ANSWERED]["answer"]["excerpt"] == "Change the layer's size."
    assert [data[Topic.MERGED][name]["id"] for name in ("question", "into")] == [duplicate.pk, question.pk]
    assert data[Topic.FLAGGED]["flag"] == {"kind": "secret"}
    assert not re.search("outsider|private note|Change the layer", json.dumps(data[Topic.FLAGGED]))


def test_the_guide_names_every_field(hook, receiver, all_happens, deliver):
    def names(value):
        if isinstance(value, dict):
            return set(value) | names(list(value.values()))
        return set().union(*map(names, value)) if isinstance(value, list) else set()

    hook()
    all_happens()
    deliver()

    guide = (CHECKOUT / "docs" / "webhooks.md").read_text()
    sent = names([each.json for each in receiver.received]) | set(receiver.types)
    assert {name for name in sent if not re.search(f'[`"]{name}[`"]', guide)} == set()


def test_what_is_hidden_before_it_goes_is_not_sent(hook, receiver, all_happens, moderator, admin, deliver):
    webhook = hook()
    question, duplicate = all_happens()
    hide_post(actor=moderator, post=question.opening)

    deliver()

    assert {each.json["data"]["question"]["id"] for each in receiver.received} == {duplicate.pk}
    assert receiver.types == [Topic.ASKED, Topic.TRIAGED]
    restore_post(actor=moderator, post=question.opening)
    resend_delivery(actor=admin, delivery=webhook.deliveries.get(topic=Topic.ANSWERED, state="withdrawn"))
    deliver()
    assert receiver.types[-1] == Topic.ANSWERED


def test_what_is_undone_before_it_goes_is_not_sent(hook, receiver, all_happens, moderator, deliver):
    hook(Topic.SOLVED, Topic.MERGED)
    question, duplicate = all_happens()
    unmerge_question(actor=moderator, duplicate=duplicate)
    unaccept_answer(actor=moderator, answer=question.accepted_answer)

    deliver()

    assert receiver.received == []
    assert list(Delivery.objects.values_list("state", flat=True)) == ["withdrawn"] * 2


def test_a_merge_that_solves_a_thread_says_so_until_it_is_undone(
    hook, receiver, ask, solve, moderator, admin, deliver
):
    target, first, second = ask(), ask(), ask()
    solve(first)
    solve(second)
    webhook = hook(Topic.SOLVED)

    for duplicate in (ask(), first, second):
        merge_questions(actor=moderator, duplicate=duplicate, target=target)
    deliver()

    [data] = [each.json["data"] for each in receiver.received]
    assert (data["question"]["id"], data["question"]["solved"]) == (target.pk, True)
    assert data["answer"]["id"] == first.accepted_answer_id
    unmerge_question(actor=moderator, duplicate=first)
    resend_delivery(actor=admin, delivery=webhook.deliveries.get())
    deliver()
    assert webhook.deliveries.get().state == "withdrawn"


def test_purged_text_is_not_in_a_resent_delivery(hook, receiver, ask, work, admin, deliver):
    hook()
    question = ask(title="About plum-orchard", body="KeyError: 'plum-orchard'")
    work()
    deliver()
    purge_secret(actor=admin, post=question.opening, secret="plum-orchard")

    for delivery in Delivery.objects.all():
        resend_delivery(actor=admin, delivery=delivery)
    deliver()

    assert [b"orchard" in each.body for each in receiver.received] == [True, True, False, False]


def test_in_a_chat_users_text_stays_text(hook, receiver, all_happens, admin, deliver, settings):
    webhook = hook(format="slack")
    all_happens(title=LOUD, body=f"Traceback (most recent call last):\nValueError: {LOUD}")
    ping_webhook(actor=admin, webhook=webhook)

    deliver()

    test, *messages = [each.json["text"] for each in receiver.received]
    assert "this webhook works" in test
    assert len(messages) == 8
    for text in messages:
        assert TAMED in text
        assert not re.search(r"[<>]|@\w", re.sub(rf"<{settings.SITE_URL}/[\w/#-]+\|[\w ]+>", "", text))
        assert not re.search("a.test|[*]", re.sub("`[^`]*`", "", text))
    assert any("Error: `ValueError: &lt;!channel&gt;" in text for text in messages)


def test_a_deleted_member_is_not_named(hook, receiver, ask, solve, helper, deliver):
    hook(Topic.SOLVED)
    question = solve(ask())
    for member in (question.author, helper):
        delete_account(user=member, erase_posts=False)

    deliver()

    assert [each["author"] for each in first_of_each(receiver)[Topic.SOLVED].values()] == [None, None]
