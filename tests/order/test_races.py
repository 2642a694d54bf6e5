"""A member writes while they are being removed, in real transactions."""

import pytest
from django.core.exceptions import PermissionDenied

from forum.actions.editing import delete_post, restore_post
from forum.actions.leaving import ERASED_BODY, leave_forum
from forum.actions.posting import post_answer, post_comment
from forum.actions.spam import remove_spam
from forum.actions.voting import cast_vote
from tests.merging import test_races
from tests.order.database import fresh

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]
begin, overlap = test_races.begin, test_races.overlap


@pytest.fixture(params=["question", "answer", "comment", "vote"])
def write(request, ask, question, answer, spammer):
    return {
        "question": lambda: ask("Buy pills", author=spammer),
        "answer": lambda: post_answer(author=spammer, question=question, body="Buy pills"),
        "comment": lambda: post_comment(author=spammer, parent=answer, body="Buy pills"),
        "vote": lambda: cast_vote(voter=spammer, post=answer, value=-1),
    }[request.param]


def test_what_commits_during_a_removal_goes_with_the_rest(overlap, write, answer, spammer, moderator):
    overlap(write, lambda: remove_spam(actor=moderator, member=spammer))

    assert not spammer.posts.filter(deleted_at=None).exists()
    assert fresh(answer).score == 0


def test_what_was_on_its_way_during_a_removal_is_refused(overlap, write, spammer, moderator):
    with pytest.raises(PermissionDenied, match="suspended"):
        overlap(lambda: remove_spam(actor=moderator, member=spammer), write)

    assert not spammer.posts.exists()
    assert not spammer.votes.exists()


def test_a_deleted_post_is_not_restored_behind_a_removal(overlap, question, spammer, moderator):
    spam = post_answer(author=spammer, question=question, body="Buy pills")
    delete_post(actor=spammer, post=spam)

    with pytest.raises(PermissionDenied, match="suspended"):
        overlap(
            lambda: remove_spam(actor=moderator, member=spammer),
            lambda: restore_post(actor=spammer, post=spam),
        )

    assert fresh(spam).is_deleted


def test_an_answer_that_commits_while_its_author_leaves_is_erased(overlap, question, helper):
    overlap(
        lambda: post_answer(author=helper, question=question, body="Mine"),
        lambda: leave_forum(user=helper, erase_posts=True),
    )

    assert helper.posts.get().body == ERASED_BODY
