"""A member's bot can do nothing that its owner cannot."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from forum.actions.accepting import accept_answer
from forum.actions.accounts import change_role
from forum.actions.bots import MOST_BOTS, make_bot
from forum.actions.flagging import flag_post
from forum.actions.posting import post_answer
from forum.actions.suspending import reinstate_member, suspend_member
from forum.actions.tokens import issue_token
from forum.actions.voting import cast_vote
from forum.models import Post, User
from forum.pace import TooFast
from forum.reputation import reputation_of
from tests.order.database import fresh
from triage.duplicates.links import suggestions
from triage.records import tallies_on
from triage.verdicts import judge_cause
from unstuck.personal_data.deletion import delete_account

QUESTION = {"title": "T", "body": "B"}
ALL_SCOPES = ["read", "write", "moderate"]


@pytest.fixture
def bot(helper):
    return make_bot(owner=helper, username="bot")


def test_a_bot_only_reads_while_its_owner_is_suspended(api, bot, helper, moderator, ask):
    client = api(bot)
    bot.duplicate_suggestions.create(question=ask(), other=ask())
    suspend_member(actor=moderator, member=helper, days=1)

    refusal = client.post("/api/v1/questions/", QUESTION)
    assert (refusal.status_code, client.get("/api/v1/me/").json()["can_write"]) == (403, False)
    assert "owner is suspended" in refusal.json()["error"]["message"]
    with pytest.raises(PermissionDenied):
        ask(author=bot)  # read before the suspension came
    assert not suggestions().exists()

    reinstate_member(actor=moderator, member=helper)
    assert client.post("/api/v1/questions/", QUESTION).status_code == 201


def test_a_suspended_bot_cannot_be_replaced(bot, helper, moderator):
    suspend_member(actor=moderator, member=bot, days=1)
    delete_account(user=bot, erase_posts=False)

    with pytest.raises(ValidationError, match="suspended"):
        make_bot(owner=helper, username="bot2")


def test_a_bot_cannot_be_raised_above_its_owner(bot, admin):
    with pytest.raises(ValidationError, match="helper is not a moderator"):
        issue_token(owner=bot, scopes=ALL_SCOPES)
    with pytest.raises(ValidationError, match="cannot be made moderator"):
        change_role(actor=admin, member=bot, role=User.Role.MODERATOR)


def test_tokens_lose_what_their_owner_loses(api, moderator, admin):
    bot = make_bot(owner=moderator, username="janitor")
    clients = [api(account, ALL_SCOPES) for account in (moderator, bot)]

    def statuses():
        return [client.get("/api/v1/flags/").status_code for client in clients]

    assert statuses() == [200, 200]
    suspend_member(actor=admin, member=moderator, days=1)
    assert statuses() == [403, 403]
    reinstate_member(actor=admin, member=moderator)
    change_role(actor=admin, member=moderator, role=User.Role.MEMBER)
    assert statuses() == [403, 403]
    assert fresh(bot).role == User.Role.MEMBER
    delete_account(user=moderator, erase_posts=False)
    assert statuses() == [401, 401]
    assert fresh(bot).kind == User.Kind.DELETED


def test_a_member_and_their_bots_share_one_allowance(settings, ask, bot, helper):
    settings.RATE_LIMITS = True
    other = make_bot(owner=helper, username="other")
    for author in (helper, bot, bot, other, other):
        ask("Text", author=author)

    for author in (helper, bot, other):
        with pytest.raises(TooFast, match="A newcomer's limit is 5 questions"):
            ask("Text", author=author)


def test_a_member_and_their_bots_cannot_vote_for_each_other(bot, helper, question, answer):
    other = make_bot(owner=helper, username="other")
    bots_answer = post_answer(author=bot, question=question, body="Text")

    for voter, post in ((bot, answer), (helper, bots_answer), (other, bots_answer)):
        with pytest.raises(PermissionDenied, match="each other's posts"):
            cast_vote(voter=voter, post=post, value=1)
    assert not Post.objects.exclude(score=0).exists()


def test_a_member_and_their_bots_count_once(bot, helper, question, work):
    work()
    post, cause = question.opening, "torch-linear-input-size"
    cast_vote(voter=bot, post=post, value=1)
    flag_post(flagger=bot, post=post, kind="spam")
    for voter in (bot, helper):
        judge_cause(voter=voter, question=question, cause_id=cause, is_right=True)
    delete_account(user=bot, erase_posts=False)

    for account in (helper, make_bot(owner=helper, username="next")):
        with pytest.raises(PermissionDenied, match="one vote"):
            cast_vote(voter=account, post=post, value=1)
        with pytest.raises(ValidationError, match="already"):
            flag_post(flagger=account, post=post, kind="spam")
    assert tallies_on(question, helper)[cause].right == 1


def test_solving_ones_bots_question_earns_nothing(ask, bot, helper):
    answer = post_answer(author=helper, question=ask(author=bot), body="Text")
    accept_answer(actor=bot, answer=answer)

    assert reputation_of(helper) == 0


def test_a_member_has_only_so_many_bots_and_a_bot_has_none(bot, helper):
    for number in range(MOST_BOTS - 1):
        make_bot(owner=helper, username=f"bot{number}")

    with pytest.raises(ValidationError, match="at most"):
        make_bot(owner=helper, username="one-more")
    with pytest.raises(PermissionDenied):
        make_bot(owner=bot, username="grandchild")
