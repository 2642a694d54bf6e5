import threading
import time

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from forum.actions.editing import delete_post, hide_post, restore_post
from forum.actions.flagging import flag_post
from forum.actions.leaving import leave_forum
from forum.actions.ledger import record
from forum.actions.posting import post_answer
from forum.actions.spam import remove_spam, restore_spam
from forum.actions.voting import cast_vote
from forum.changes import changes_after
from forum.models import Event
from tests.racing import at_once, elsewhere

MODERATE = ["read", "moderate"]


def read(client, **query):
    reply = client.get("/api/v1/changes/", query)
    assert reply.status_code == 200, reply.content
    return reply.json()


def kinds(client, **query):
    return [change["kind"] for change in read(client, **query)["results"]]


def test_following_next_gives_every_change_once_and_then_only_new_ones(api, ask):
    asked = [ask(title=f"Failure {number}").pk for number in range(5)]
    pages = [read(api(), limit=2)]
    while pages[-1]["has_more"]:
        pages.append(api().get(pages[-1]["next"]).json())
    asked.append(ask().pk)
    pages.append(api().get(pages[-1]["next"]).json())

    assert [change["question"] for page in pages for change in page["results"]] == asked
    assert [len(page["results"]) for page in pages] == [2, 2, 1, 1]


def test_a_reader_can_start_from_now_and_choose_kinds(api, question, helper, ask):
    start = read(api(), cursor="now")
    cast_vote(voter=question.author, post=post_answer(author=helper, question=question, body="So."), value=1)
    ask()

    assert start["results"] == []
    assert kinds(api(), cursor=start["cursor"]) == ["answered", "voted", "asked"]
    assert kinds(api(), cursor=start["cursor"], kind=["asked", "voted"]) == ["voted", "asked"]


@pytest.mark.parametrize("query", [{"cursor": "x"}, {"cursor": "9" * 30}, {"kind": "x"}, {"wait": -1}])
def test_a_bad_query_names_its_field(api, query):
    reply = api().get("/api/v1/changes/", query)

    assert (reply.status_code, list(reply.json()["error"]["fields"])) == (400, list(query))


def test_only_moderators_learn_of_flags_voters_and_reasons(api, answer, outsider, moderator):
    cursor = read(api(), cursor="now")["cursor"]
    cast_vote(voter=outsider, post=answer, value=1)
    flag_post(flagger=outsider, post=answer, kind="spam")
    hide_post(actor=moderator, post=answer, reason="An advertisement")
    restore_post(actor=moderator, post=answer, reason="It was not")

    def told(client):
        changes = read(client, cursor=cursor)["results"]
        return [(each["kind"], each["actor"], each["reason"], each["details"]) for each in changes]

    public = [(kind, None, "", {}) for kind in ("voted", "deleted", "restored")]
    assert told(api()) == told(api(outsider)) == told(api(moderator, ["read"])) == public
    in_full = told(api(moderator, MODERATE))
    assert in_full[:2] == [
        ("voted", "outsider", "", {"value": 1, "previous": 0}),
        ("flagged", "outsider", "", {"flag": "spam"}),
    ]
    assert in_full[2][:3] == ("hidden", "moderator", "An advertisement")
    assert kinds(api(), kind=["flagged", "hidden", "token_issued"]) == []


def test_of_a_deleted_thread_only_its_deletion_is_told(api, question, answer, moderator):
    delete_post(actor=answer.author, post=answer)
    hide_post(actor=moderator, post=question.opening, reason="Private")

    (change,) = read(api())["results"]

    assert (change["kind"], change["question"], change["actor"]) == ("deleted", question.pk, None)
    assert kinds(api(question.author))[0] == "asked"


def test_posts_that_go_or_come_back_with_their_author_are_told_one_by_one(api, answer, helper, moderator):
    def told_of(action, **arguments):
        cursor = read(api(), cursor="now")["cursor"]
        action(**arguments)
        return [(each["kind"], each["post"]) for each in read(api(), cursor=cursor)["results"]]

    assert told_of(remove_spam, actor=moderator, member=helper) == [("deleted", answer.pk)]
    assert told_of(restore_spam, actor=moderator, member=helper) == [("restored", answer.pk)]
    assert told_of(leave_forum, user=helper, erase_posts=True) == [("deleted", answer.pk)]


def test_a_cursor_still_works_after_an_older_backup_is_restored(api, ask):
    for _ in range(3):
        ask()
    cursor = read(api())["cursor"]
    Event.objects.all().delete()
    with connection.cursor() as database:
        database.execute("SELECT setval(pg_get_serial_sequence('forum_event', 'id'), 1)")

    ask()

    assert kinds(api(), cursor=cursor) == ["asked"]


def test_a_page_costs_the_same_queries_for_one_change_and_for_many(api, ask):
    def queries():
        with CaptureQueriesContext(connection) as made:
            read(api())
        return len(made)

    ask()
    for_one = queries()
    for _ in range(5):
        ask()

    assert queries() == for_one


@pytest.mark.django_db(transaction=True)
def test_a_change_that_commits_late_is_not_missed_and_holds_up_no_other(api):
    has_written, may_commit = threading.Event(), threading.Event()

    @transaction.atomic
    def write_slowly():
        event = record(Event.Kind.TAG_EDITED, actor=None, tag="slow")
        has_written.set()
        may_commit.wait(10)
        return event

    slow = elsewhere(write_slowly)
    has_written.wait(10)
    quick = record(Event.Kind.TAG_EDITED, actor=None, tag="quick")
    before = read(api())
    may_commit.set()
    assert slow.result(10).pk < quick.pk
    after = read(api(), cursor=before["cursor"])

    tags = [[change["details"]["tag"] for change in page["results"]] for page in (before, after)]
    assert tags == [["quick"], ["slow"]]


@pytest.mark.django_db(transaction=True)
def test_readers_who_race_with_writers_all_see_every_change_once_in_one_order(outsider):
    writers, each = 4, 15

    def write():
        for number in range(each):
            with transaction.atomic():
                record(Event.Kind.TAG_EDITED, actor=None)
                time.sleep(number % 4 / 200)

    def follow():
        seen, cursor, deadline = [], 0, time.monotonic() + 20
        while len(seen) < writers * each and time.monotonic() < deadline:
            page = changes_after(cursor, reader=outsider, limit=7)
            seen, cursor = seen + [change.event.pk for change in page.results], page.cursor
        return seen

    first, second, third = at_once([follow] * 3 + [write] * writers)[:3]

    assert first == second == third
    assert sorted(first) == sorted(Event.objects.values_list("pk", flat=True))
