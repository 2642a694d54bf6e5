from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from forum.actions.accepting import accept_answer
from forum.actions.editing import delete_post, restore_post
from forum.actions.posting import post_answer, post_comment
from forum.actions.tagging import retag_question
from forum.models import Event, User
from forum.pace import TooFast, check_pace
from tests import texts
from tests.html import Document
from triage.corrections import correct_fact


@pytest.fixture(autouse=True)
def limits_are_on(settings):
    settings.RATE_LIMITS = True


def has_done(user, kind, times, *, minutes_ago=0):
    then = timezone.now() - timedelta(minutes=minutes_ago)
    Event.objects.bulk_create(Event(kind=kind, actor=user, created_at=then) for _ in range(times))


def test_a_first_post_may_be_full_of_links_and_logs(api, asker):
    links = "\n\n".join(f"https://example.org/issues/{number}" for number in range(100))

    reply = api(asker).post("/api/v1/questions/", {"title": "Help", "body": links + texts.SHAPE_ERROR * 20})

    assert reply.status_code == 201


def test_the_api_says_when_to_try_again_and_it_works_then(api, asker):
    has_done(asker, Event.Kind.ASKED, 5, minutes_ago=45)
    token, question = api(asker), {"title": "Help", "body": "It fails"}

    reply = token.post("/api/v1/questions/", question)

    assert (reply.status_code, reply.json()["error"]["code"]) == (429, "throttled")
    assert (
        reply.json()["error"]["message"]
        == "A newcomer's limit is 5 questions an hour. Try again in 15 minutes."
    )
    Event.objects.update(created_at=F("created_at") - timedelta(seconds=int(reply["Retry-After"])))
    assert token.post("/api/v1/questions/", question).status_code == 201


def test_a_refused_page_keeps_every_field(signed_in, asker):
    has_done(asker, Event.Kind.ASKED, 15, minutes_ago=120)

    reply = signed_in(asker).post("/questions/ask/", {"title": "My title", "body": "My text", "tags": "jax"})

    page = Document(reply)
    assert reply.status_code == 429
    assert "15 questions a day. Try again in 22 hours." in page.words
    assert "My text" in page.words
    assert {"My title", "jax"} <= {attributes.get("value") for _, attributes in page.elements}


def test_a_button_is_refused_with_a_page_that_says_when(signed_in, answer, asker):
    has_done(asker, Event.Kind.VOTED, 40)

    reply = signed_in(asker).post(f"/posts/{answer.pk}/vote/", {"value": "1"})

    assert (reply.status_code, round(int(reply["Retry-After"]) / 60)) == (429, 60)


def test_no_change_to_ones_own_thread_can_flood_the_log(question, answer, asker):
    comment = post_comment(author=asker, parent=answer, body="Thanks")
    delete_post(actor=asker, post=comment)
    changes = {
        "retagged": (retag_question, {"question": question, "add": ["gpu"]}),
        "corrected": (correct_fact, {"question": question, "name": "torch", "values": ["2.3"]}),
        "accepted": (accept_answer, {"answer": answer}),
        "restored": (restore_post, {"post": comment}),
    }
    for kind, (action, arguments) in changes.items():
        has_done(asker, kind, 30)
        with pytest.raises(TooFast, match="limit is 30"):
            action(actor=asker, **arguments)


def test_reputation_or_a_month_lifts_the_limit_tenfold(question, solve, helper, outsider):
    solve(question)
    outsider.date_joined -= timedelta(days=31)

    for member in (helper, outsider):
        has_done(member, Event.Kind.ASKED, 49)
        check_pace(member, Event.Kind.ASKED)
        has_done(member, Event.Kind.ASKED, 1)
        with pytest.raises(TooFast, match="A member's limit is 50 questions an hour"):
            check_pace(member, Event.Kind.ASKED)


def test_moderators_bots_samples_and_benchmarks_are_not_limited(settings, ask, asker, moderator):
    bot = User.objects.create_user("bot", kind=User.Kind.BOT)
    imported = User.objects.create_user("imported", kind=User.Kind.IMPORTED)  # as the samples' authors are
    for author in (moderator, bot, imported, asker):
        has_done(author, Event.Kind.ASKED, 200)

    assert ask(author=moderator).pk
    assert ask(author=bot).pk
    assert ask(author=imported).pk
    settings.RATE_LIMITS = False
    assert ask(author=asker).pk


@pytest.mark.django_db(transaction=True)
def test_requests_at_once_do_not_slip_past_the_limit(ask, helper):
    questions = [ask(title=f"Question {number}") for number in range(4)]
    has_done(helper, Event.Kind.ANSWERED, 9)

    def answer(question):
        try:
            return bool(post_answer(author=helper, question=question, body="Buy pills"))
        except TooFast:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(answer, questions)) == 1
