import pytest
from django.core.exceptions import PermissionDenied

from forum.actions.accepting import accept_answer
from forum.actions.closing import close_thread, lock_thread, reopen_thread, unlock_thread
from forum.actions.editing import delete_post, edit_post, hide_post, restore_post
from forum.actions.flagging import flag_post
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.posting import post_answer, post_comment
from forum.actions.voting import cast_vote
from forum.models import Event
from tests.html import Document
from tests.order.database import fresh


def test_a_closed_thread_takes_comments_and_votes_but_no_answers(
    client, question, answer, moderator, outsider
):
    close_thread(actor=moderator, question=question, reason="Not about <b>ML</b>")

    with pytest.raises(PermissionDenied, match="closed"):
        post_answer(author=outsider, question=question, body="Late")
    post_comment(author=outsider, parent=answer, body="Thanks")
    assert cast_vote(voter=outsider, post=answer, value=1).score == 1
    page = Document(client.get(question.get_absolute_url())).words
    assert "Closed to new answers just now: Not about <b>ML</b>" in page
    assert "Post answer" not in page

    reopen_thread(actor=moderator, question=question)
    assert post_answer(author=outsider, question=question, body="Late").pk


def test_only_moderators_write_in_a_locked_thread(question, answer, asker, helper, moderator):
    lock_thread(actor=moderator, question=question)

    for attempt in [
        lambda: post_answer(author=asker, question=question, body="More"),
        lambda: post_comment(author=asker, parent=answer, body="More"),
        lambda: cast_vote(voter=asker, post=answer, value=1),
        lambda: accept_answer(actor=asker, answer=answer),
        lambda: edit_post(editor=helper, post=answer, body="Other"),
        lambda: delete_post(actor=helper, post=answer),
    ]:
        with pytest.raises(PermissionDenied, match="locked"):
            attempt()
    assert post_comment(author=moderator, parent=answer, body="Enough").pk
    assert flag_post(flagger=asker, post=answer, kind="abuse").pk

    unlock_thread(actor=moderator, question=question)
    assert cast_vote(voter=asker, post=answer, value=1).score == 1


def test_a_lock_covers_merged_questions_until_they_are_unmerged(ask, question, answer, outsider, moderator):
    target = ask(title="The first")
    merge_questions(actor=moderator, duplicate=question, target=target)
    assert lock_thread(actor=moderator, question=question) == target

    with pytest.raises(PermissionDenied, match="locked"):
        post_comment(author=outsider, parent=answer, body="More")

    unmerge_question(actor=moderator, duplicate=question)
    assert post_comment(author=outsider, parent=answer, body="More").pk


def test_a_second_click_keeps_the_first_reason_and_records_nothing(question, answer, moderator):
    for reason in ("First", "Second"):
        close_thread(actor=moderator, question=question, reason=reason)
        hide_post(actor=moderator, post=answer, reason=reason)

    assert (fresh(question).closed_reason, fresh(answer).deleted_reason) == ("First", "First")
    assert Event.objects.filter(actor=moderator).count() == 2


def test_the_author_sees_why_a_post_was_hidden_and_others_see_nothing(
    signed_in, question, answer, helper, outsider, moderator
):
    signed_in(moderator).post(f"/posts/{answer.pk}/hide/", {"reason": "Be kind"})

    url = question.get_absolute_url()
    assert "Hidden by a moderator: Be kind" in Document(signed_in(helper).get(url)).words
    assert "Be kind" not in Document(signed_in(outsider).get(url)).words


def test_deleting_a_post_first_does_not_escape_its_hiding(answer, helper, moderator):
    delete_post(actor=helper, post=answer)
    hide_post(actor=moderator, post=answer)

    with pytest.raises(PermissionDenied):
        restore_post(actor=helper, post=answer)


def test_the_page_says_when_a_moderator_accepted(client, question, answer, moderator):
    accept_answer(actor=moderator, answer=answer)

    assert "Accepted by a moderator" in Document(client.get(question.get_absolute_url())).words


def test_a_refused_answer_comes_back_in_its_form(signed_in, question, outsider, moderator):
    close_thread(actor=moderator, question=question)

    reply = signed_in(outsider).post(f"/questions/{question.pk}/-/answer/", {"body": "My long answer"})

    assert reply.status_code == 403
    assert "closed to new answers" in Document(reply).words
    assert "My long answer" in Document(reply).words


def test_an_overlong_reason_is_refused_with_its_limit(signed_in, question, moderator):
    reply = signed_in(moderator).post(
        f"/questions/{question.pk}/-/close/", {"reason": "x" * 501}, follow=True
    )

    assert "at most 500 characters" in Document(reply).words
    assert fresh(question).closed_at is None
