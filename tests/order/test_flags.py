import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.editing import delete_post
from forum.actions.flagging import flag_post, resolve_flags
from forum.actions.posting import post_comment
from tests.html import Document
from tests.order.database import fresh


def test_a_person_flags_a_post_once_even_after_a_dismissal(answer, outsider, moderator):
    flag_post(flagger=outsider, post=answer, kind="spam")
    resolve_flags(actor=moderator, post=answer, outcome="dismissed")

    with pytest.raises(ValidationError, match="already"):
        flag_post(flagger=outsider, post=answer, kind="abuse")


def test_something_else_needs_a_note(signed_in, answer, outsider):
    reply = signed_in(outsider).post(f"/posts/{answer.pk}/flag/", {"kind": "other"})

    assert (reply.status_code, answer.flags.count()) == (400, 0)
    assert "Say in the note what is wrong" in Document(reply).words


def test_a_note_on_a_post_that_was_deleted_meanwhile_is_handed_back(signed_in, answer, moderator):
    delete_post(actor=answer.author, post=answer)

    reply = signed_in(moderator).post(f"/posts/{answer.pk}/flag/", {"kind": "other", "note": "A long story"})

    assert (reply.status_code, answer.flags.count()) == (403, 0)
    assert "This post has been deleted" in reply.text
    assert "A long story" in reply.text


def test_the_queue_groups_flags_by_post_and_offers_what_fits(
    signed_in, api, answer, asker, outsider, moderator
):
    flag_post(flagger=asker, post=answer, kind="spam", note="<script>sells pills</script>")
    flag_post(flagger=outsider, post=answer, kind="secret")

    page = Document(signed_in(moderator).get("/moderation/flags/")).words
    [listed] = api(moderator, ["moderate"]).get("/api/v1/flags/").json()["results"]

    assert page.count("Change the layer's size.") == 1
    assert "<script>sells pills</script>" in page
    assert ["Purge the secret" in page, "Remove spammer" in page, "Suspend" in page] == [True, True, False]
    assert (listed["id"], [flag["kind"] for flag in listed["flags"]]) == (answer.pk, ["spam", "secret"])


def test_hiding_from_the_queue_upholds_every_flag(signed_in, answer, asker, outsider, moderator):
    for flagger in (asker, outsider):
        flag_post(flagger=flagger, post=answer, kind="abuse")

    reply = signed_in(moderator).post(
        f"/moderation/flags/{answer.pk}/", {"outcome": "hidden", "reason": "Rude"}, follow=True
    )

    assert fresh(answer).deleted_reason == "Rude"
    assert {flag.outcome for flag in answer.flags.all()} == {"upheld"}
    assert "No flags are waiting" in Document(reply).words


def test_the_queue_costs_the_same_however_long_it_is(signed_in, answer, asker, outsider, moderator):
    client, costs = signed_in(moderator), []
    for more in (1, 5):
        for _ in range(more):
            flag_post(
                flagger=outsider, post=post_comment(author=asker, parent=answer, body="Buy"), kind="spam"
            )
        with CaptureQueriesContext(connection) as queries:
            client.get("/moderation/flags/")
        costs.append(len(queries))

    assert costs[0] == costs[1]
