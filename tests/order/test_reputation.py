from forum.actions.accepting import accept_answer, unaccept_answer
from forum.actions.editing import delete_post, restore_post
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.posting import post_answer
from forum.actions.voting import cast_vote
from forum.reputation import reputation_of
from tests.html import Document


def test_it_follows_votes_and_acceptance_and_their_undoing(question, answer, asker, helper, outsider):
    steps = [
        (lambda: cast_vote(voter=asker, post=answer, value=1), 10),
        (lambda: cast_vote(voter=outsider, post=answer, value=1), 20),
        (lambda: cast_vote(voter=outsider, post=answer, value=-1), 8),
        (lambda: accept_answer(actor=asker, answer=answer), 23),
        (lambda: delete_post(actor=helper, post=answer), 0),
        (lambda: restore_post(actor=helper, post=answer), 23),
        (lambda: delete_post(actor=asker, post=question.opening), 0),
        (lambda: restore_post(actor=asker, post=question.opening), 23),
        (lambda: unaccept_answer(actor=asker, answer=answer), 8),
        (lambda: cast_vote(voter=asker, post=answer, value=0), 0),
    ]
    for step, points in steps:
        step()
        assert reputation_of(helper) == points


def test_solving_ones_own_question_earns_nothing(client, question, asker, helper):
    accept_answer(actor=asker, answer=post_answer(author=asker, question=question, body="Found it"))
    cast_vote(voter=helper, post=question.opening, value=1)

    assert "reputation 5 " in Document(client.get("/users/asker/")).words


def test_an_answer_that_a_merge_shares_counts_once(ask, solve, helper, moderator):
    duplicate = solve(ask())

    merge_questions(actor=moderator, duplicate=duplicate, target=ask(title="The first"))
    assert reputation_of(helper) == 15

    unmerge_question(actor=moderator, duplicate=duplicate)
    assert reputation_of(helper) == 15
