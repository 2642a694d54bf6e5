import logging

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.accepting import accept_answer
from forum.actions.closing import close_thread
from forum.actions.editing import EditConflict, delete_post, edit_post, hide_post
from forum.actions.flagging import flag_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer, post_comment
from forum.actions.purging import purge_history, purge_secret
from forum.actions.suspending import suspend_member
from forum.erasing import Eraser
from forum.flags import count_flagged_posts
from tests.order.database import dump, fresh, tables_holding
from triage.corrections import choose_error
from triage.duplicates.actions import suggest_duplicate
from triage.models import Report
from triage.teaching.actions import Lesson, teach_cause

SECRET = "Zq7wombat9Kx2tulip"  # no pattern knows it, so only a purge takes it out
LEAK = f"""Traceback (most recent call last):
  File "train.py", line 3, in <module>
    log_in("{SECRET}")
RuntimeError: the cluster refused the key {SECRET} for this queue
"""


@pytest.fixture
def leaked(ask, work, client, asker, helper, outsider, moderator):
    """A question whose secret has spread wherever it can."""
    question = ask(LEAK, title=f"Refused: {SECRET}")
    post = edit_post(editor=asker, post=question.opening, body=f"{LEAK}\nWhy?", summary=f"Tried {SECRET}")
    answer = post_answer(author=helper, question=question, body=f"Renew `{SECRET}` at the portal.")
    accept_answer(actor=asker, answer=answer)
    post_comment(author=asker, parent=answer, body=f"So {SECRET} was old")
    hidden = post_comment(author=outsider, parent=post, body=f"I will use {SECRET}")
    hide_post(actor=moderator, post=hidden, reason=f"Misuses {SECRET}")
    flag_post(flagger=helper, post=post, kind="secret", note=f"{SECRET} is live")
    duplicate = ask(f"I borrowed {SECRET} too", title="Same here", author=outsider)
    merge_questions(actor=moderator, duplicate=duplicate, target=question, reason=f"Both use {SECRET}")
    alike = ask(LEAK.replace(SECRET, "Another1key"), title="Refused", author=outsider)
    suggest_duplicate(actor=helper, question=alike, other=question, note=f"Like the one with {SECRET}")
    work()
    choose_error(
        actor=asker, question=question, position=0, generation=Report.objects.get(post=post).generation
    )
    lesson = Lesson(
        title=f"{SECRET} is old", family="shape", explanation="", fix=answer.body, needs_error=False,
        phrase="the cluster refused the key",
    )  # fmt: skip
    teach_cause(actor=moderator, answer=answer, lesson=lesson, reason=f"For {SECRET}")
    close_thread(actor=moderator, question=question, reason=f"{SECRET} leaked")
    suspend_member(actor=moderator, member=outsider, days=1, reason=f"Used {SECRET}")
    client.post(f"/posts/{answer.pk}/comment/", {"body": f"A visitor quotes {SECRET}"})
    work()
    return fresh(post)


def test_no_table_holds_a_purged_secret_then_or_after_the_next_analysis(
    signed_in, work, caplog, leaked, moderator
):
    assert tables_holding(SECRET) >= {
        *("forum_question", "forum_post", "forum_revision", "forum_flag", "forum_event", "forum_user"),
        *("triage_report", "triage_correction", "triage_taughtcause", "triage_suggestion", "django_session"),
    }
    client = signed_in(moderator)
    session = client.session
    session["drafts"] = [["ask", {"body": SECRET}]]
    session.save()

    with CaptureQueriesContext(connection) as queries, caplog.at_level(logging.DEBUG):
        reply = client.post(f"/posts/{leaked.pk}/purge/", {"secret": SECRET, "reason": f"Leaked {SECRET}"})

    assert reply.status_code == 302
    assert SECRET.lower() not in f"{reply.url} {caplog.text} {queries.captured_queries}".lower()
    assert tables_holding(SECRET) == set()
    work()
    assert tables_holding(SECRET) == set()
    assert fresh(leaked).body == leaked.body.replace(SECRET, "[redacted secret]")
    assert "the cluster refused the key" in Report.objects.get(post=leaked).error_line
    assert count_flagged_posts() == 0


def test_purging_the_history_of_a_cleaned_post_leaves_no_copy(ask, work, asker):
    question = ask(LEAK, title=f"Refused: {SECRET}")
    work()
    choose_error(actor=asker, question=question, position=0, generation=1)
    cleaned = LEAK.replace(SECRET, "KEY")
    post = edit_post(
        editor=asker, post=question.opening, body=cleaned, title="Refused", summary=f"No {SECRET}"
    )

    assert purge_history(actor=asker, post=post) == 1

    assert tables_holding(SECRET) == set()
    assert list(post.revisions.order_by("number").values_list("body", flat=True)) == ["[purged]", cleaned]


def test_an_author_purges_their_deleted_post_and_quotes_of_it(ask, asker, helper):
    question = ask(LEAK)
    post_answer(author=helper, question=question, body=f"Renew {SECRET}")
    delete_post(actor=asker, post=question.opening)

    assert purge_secret(actor=asker, post=question.opening, secret=f" {SECRET}\n") == 2
    assert tables_holding(SECRET) == set()


@pytest.mark.parametrize("text", ["resnet50_weights", "out of memory", "memory"])
def test_an_author_cannot_purge_other_peoples_words(ask, asker, helper, text):
    question = ask("It is out of memory")
    post_answer(author=helper, question=question, body="When out of memory, free resnet50_weights")
    post = edit_post(editor=asker, post=question.opening, body="It is out of memory. resnet50_weights")
    before = dump()

    with pytest.raises(ValidationError, match="only a moderator"):
        purge_secret(actor=asker, post=post, secret=text)
    assert dump() == before


def test_words_that_an_author_copies_and_purges_stay_in_reasons_causes_and_drafts(
    client, solve, question, helper, outsider, moderator
):
    words = "Read the guide"
    answer = solve(question).accepted_answer
    lesson = Lesson(title="Sizes", family="shape", explanation="", fix=words, needs_error=True, phrase="")
    teach_cause(actor=moderator, answer=answer, lesson=lesson)
    close_thread(actor=moderator, question=question, reason=words)
    client.post(f"/posts/{answer.pk}/comment/", {"body": words})
    comment = post_comment(author=outsider, parent=answer, body=words)
    flag_post(flagger=helper, post=comment, kind="other", note=words)
    own_flag = flag_post(flagger=outsider, post=comment, kind="secret", note=words)

    purge_secret(actor=outsider, post=comment, secret=words)

    assert tables_holding(words) == {
        *("forum_question", "forum_event", "forum_flag", "triage_taughtcause", "django_session")
    }
    assert fresh(own_flag).note == fresh(comment).body == "[redacted secret]"


def test_an_author_cannot_purge_what_a_moderator_hid(answer, helper, moderator):
    hide_post(actor=moderator, post=answer)

    with pytest.raises(PermissionDenied):
        purge_secret(actor=helper, post=answer, secret="layer's size")


def test_an_editor_that_was_open_does_not_write_the_secret_back(ask, asker, moderator):
    post = ask(LEAK).opening
    purge_secret(actor=moderator, post=post, secret=SECRET)

    with pytest.raises(EditConflict):
        edit_post(editor=asker, post=post, body=f"{LEAK}More", based_on=1)


@pytest.mark.parametrize(("secret", "advice"), [("Zq7w", "whole secret"), (SECRET, "not in this post")])
def test_a_refusal_says_why_and_does_not_repeat_the_secret(signed_in, api, answer, moderator, secret, advice):
    page = signed_in(moderator).post(f"/posts/{answer.pk}/purge/", {"secret": secret})
    reply = api(moderator, ["moderate"]).post(f"/api/v1/posts/{answer.pk}/purge/", {"secret": secret})

    for refusal in (page, reply):
        assert refusal.status_code == 400
        assert advice in refusal.text
        assert secret not in refusal.text


@pytest.mark.parametrize("copy", ["key_a1b2c3", "key\\_a1b2c3", "key_a1\nb2c3", "key_a1\\\r\nb2c3"])
def test_escaped_and_wrapped_copies_are_erased_and_nothing_else(copy):
    erased = Eraser(["key_a1b2c3"]).text(f"C:\\a\n{copy}\n\\{copy}{copy}.")

    assert erased == "C:\\a\n{0}\n\\{0}{0}.".format("[redacted secret]")
