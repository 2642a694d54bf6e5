"""A thread's page offers only what makes sense for its reader and its state."""

from forum.actions.suspending import suspend_member
from tests.html import Document


def test_a_suspended_member_is_not_offered_to_suggest_a_duplicate(question, helper, moderator, signed_in):
    browser = signed_in(helper)
    assert "Suggest a duplicate" in browser.get(question.get_absolute_url()).text

    suspend_member(actor=moderator, member=helper, days=1, reason="")

    assert "Suggest a duplicate" not in browser.get(question.get_absolute_url()).text


def test_an_unexplained_error_needs_a_person_only_until_it_is_solved(client, ask, solve, work):
    question = ask("ScratchQuotaError: no room on the scratch volume")
    work()
    assert "needs a person's eyes" in Document(client.get(question.get_absolute_url())).words

    solve(question)

    assert "No known cause matches this error." in Document(client.get(question.get_absolute_url())).words
