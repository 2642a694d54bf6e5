import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from forum.actions.accepting import unaccept_answer
from forum.actions.editing import delete_post, edit_post
from tests import texts
from triage.records import Tally, tallies_by_cause, tallies_on, unexplained_errors
from triage.reports import findings_for
from triage.verdicts import confirm_fix, judge_cause

CAUSE = "torch-linear-input-size"


@pytest.fixture
def question(ask, work):
    question = ask()
    work()
    return question


def test_a_reader_has_one_verdict_which_they_can_change_or_take_back(question, helper, outsider):
    judge_cause(voter=outsider, question=question, cause_id=CAUSE, is_right=True)
    seen = []
    for is_right in (True, True, False, None):
        judge_cause(voter=helper, question=question, cause_id=CAUSE, is_right=is_right)
        tally = tallies_on(question, helper)[CAUSE]
        seen.append((tally.right, tally.wrong, tally.mine))

    assert seen == [(2, 0, True), (2, 0, True), (1, 1, False), (1, 0, None)]


def test_only_a_cause_that_was_offered_can_be_judged(question, helper):
    with pytest.raises(ValidationError):
        judge_cause(voter=helper, question=question, cause_id="missing-module", is_right=False)


def test_this_fixed_it_solves_the_thread_once_and_helps_the_next_asker(question, asker, ask, work):
    answers = {confirm_fix(asker=asker, question=question, cause_id=CAUSE) for _ in range(2)}
    later = ask(texts.shape_error(got=9))
    work()

    question.refresh_from_db()
    assert answers == {question.accepted_answer}
    assert "expects 256 features and gets 512" in question.accepted_answer.body
    assert findings_for(later).search.matches(limit=1, solved=True)[0].question == question
    assert tallies_by_cause() == {CAUSE: Tally(threads=2, right=1, fixed=1)}


def test_a_fix_that_is_taken_back_no_longer_counts(question, asker):
    unaccept_answer(actor=asker, answer=confirm_fix(asker=asker, question=question, cause_id=CAUSE))

    assert tallies_by_cause()[CAUSE].fixed == 0


def test_versions_in_the_catalogues_words_are_not_the_askers(question, asker, work):
    answer = confirm_fix(asker=asker, question=question, cause_id=CAUSE)
    edit_post(editor=asker, post=answer, body="It works on torch 2.6.0.")
    work()

    assert findings_for(question).report["environment"]["packages"] == {}


def test_only_the_asker_can_say_that_it_fixed_it(question, moderator):
    with pytest.raises(PermissionDenied):
        confirm_fix(asker=moderator, question=question, cause_id=CAUSE)


def test_unexplained_errors_are_grouped_and_the_most_frequent_comes_first(question, ask, asker, work):
    frequent = [ask(f"QuotaError: the lab owes {hours} hours") for hours in (3, 40)]
    rare = ask("BadgeError: the door stayed shut")
    delete_post(actor=asker, post=ask("SecretError: this thread is gone").opening)
    ask("A question with no error in it.")
    work()

    found = unexplained_errors()

    assert [(each.threads, each.newest) for each in found] == [(2, frequent[-1].pk), (1, rare.pk)]
    assert found[0].error_line == "QuotaError: the lab owes 40 hours"
