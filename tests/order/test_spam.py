import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError

from forum.access import listed_questions, visible_posts
from forum.actions.accepting import accept_answer
from forum.actions.accounts import update_profile
from forum.actions.editing import delete_post, hide_post, restore_post
from forum.actions.flagging import flag_post, resolve_flags
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer, post_comment
from forum.actions.spam import remove_spam, restore_spam
from forum.actions.suspending import suspend_member
from forum.actions.voting import cast_vote
from forum.flags import count_flagged_posts
from forum.reputation import reputation_of
from tests.html import Document
from tests.order.database import dump, fresh

RECORDS_AND_WORK = ["forum_event", "forum_spamremoval", "forum_errand", "triage_report"]


@pytest.fixture
def spam(ask, question, answer, spammer, asker, helper, outsider, moderator):
    """A bit of everything, with some of it dealt with already. Returns the spammer's accepted answer."""
    advert = ask("Buy pills", title="Pills", author=spammer)
    post_answer(author=helper, question=advert, body="Go away")
    post_comment(author=spammer, parent=answer, body="Buy pills")
    accepted = post_answer(author=spammer, question=question, body="Buy pills")
    accept_answer(actor=asker, answer=accepted)
    cast_vote(voter=spammer, post=answer, value=-1)
    cast_vote(voter=outsider, post=answer, value=1)
    flag_post(flagger=asker, post=accepted, kind="spam")
    resolve_flags(actor=moderator, post=accepted, outcome="dismissed")
    flag_post(flagger=outsider, post=accepted, kind="spam")
    flag_post(flagger=spammer, post=answer, kind="abuse")
    hide_post(
        actor=moderator, post=post_answer(author=spammer, question=question, body="A"), reason="Earlier"
    )
    delete_post(actor=spammer, post=post_answer(author=spammer, question=question, body="B"))
    suspend_member(actor=moderator, member=spammer, days=3, reason="A warning")
    return accepted


def test_the_preview_counts_what_would_change_and_changes_nothing(signed_in, api, spam, moderator):
    page, token = signed_in(moderator), api(moderator, ["moderate"])
    before = dump()

    words = Document(page.get("/moderation/members/spammer/spam/")).words
    counts = token.get("/api/v1/members/spammer/spam/preview/").json()

    assert counts == {"posts": 3, "votes": 1, "flags_upheld": 1, "flags_dismissed": 1, "replies_by_others": 1}
    assert "Hide 3 posts Take back 1 vote" in words
    assert dump() == before


def test_one_step_removes_posts_votes_and_flags_and_suspends(
    spam, question, answer, spammer, helper, moderator
):
    remove_spam(actor=moderator, member=spammer)

    assert set(visible_posts(AnonymousUser())) == {question.opening, answer}
    assert list(listed_questions()) == [question]
    assert (fresh(answer).score, reputation_of(helper), reputation_of(spammer)) == (1, 10, 0)
    assert not fresh(question).solved
    assert count_flagged_posts() == 0
    assert (fresh(spammer).suspension_term, fresh(spammer).suspension_reason) == ("for good", "Spam")


@pytest.mark.parametrize("is_merged", [False, True])
def test_the_undo_restores_every_row_exactly(spam, ask, question, spammer, moderator, is_merged):
    if is_merged:
        merge_questions(actor=moderator, duplicate=question, target=ask(title="The first"))
    before = dump(without=RECORDS_AND_WORK)

    remove_spam(actor=moderator, member=spammer)
    restore_spam(actor=moderator, member=spammer)

    assert dump(without=RECORDS_AND_WORK) == before


def test_the_undo_leaves_what_was_decided_since(spam, question, answer, spammer, asker, moderator):
    remove_spam(actor=moderator, member=spammer)
    restore_post(actor=moderator, post=spam)
    hide_post(actor=moderator, post=spam, reason="This one is spam")
    accept_answer(actor=asker, answer=answer)
    suspend_member(actor=moderator, member=spammer, days=30, reason="Later")

    restore_spam(actor=moderator, member=spammer)

    assert fresh(spam).deleted_reason == "This one is spam"
    assert fresh(question).accepted_answer == answer
    assert fresh(spammer).suspension_reason == "Later"
    assert spammer.posts.filter(deleted_at=None).count() == 2


def test_a_second_click_is_refused_both_ways(spam, spammer, moderator):
    for action in (remove_spam, restore_spam):
        action(actor=moderator, member=spammer)
        with pytest.raises(ValidationError):
            action(actor=moderator, member=spammer)

    assert fresh(spammer).suspension_reason == "A warning"


def test_a_removed_spammers_profile_advertises_nothing(client, signed_in, api, spammer, moderator):
    update_profile(user=spammer, display_name="Cheap pills", about="At pills.example")

    remove_spam(actor=moderator, member=spammer)

    assert "pills" not in client.get("/users/spammer/").text
    assert "pills" not in api().get("/api/v1/members/spammer/").text
    assert "Cheap pills" in signed_in(moderator).get("/users/spammer/").text
