import pytest
from django.utils import timezone

from forum.actions.accepting import accept_answer, unaccept_answer
from forum.actions.editing import delete_post
from forum.actions.following import follow
from forum.actions.posting import post_answer
from forum.models import Errand, User
from tests import texts
from triage.similar import candidates

SOLVED = "A thread like your “Mine fails too” was solved"


@pytest.fixture
def waiting(ask, outsider):
    return ask(author=outsider, title="Mine fails too", body=texts.shape_error(folder="/opt/x", got=128))


def test_the_asker_of_a_close_unsolved_thread_is_told_once(
    heard, work, waiting, answer, asker, helper, outsider
):
    work()
    accept_answer(actor=asker, answer=answer)
    assert heard(outsider) == [SOLVED]

    accept_answer(actor=asker, answer=post_answer(author=helper, question=answer.question, body="Better."))
    work()
    assert heard(outsider) == [SOLVED]


def test_unlike_solved_and_deleted_threads_are_passed_over(
    heard, work, ask, solve, question, waiting, outsider
):
    ask(author=outsider, title="No OpenCV", body=texts.MISSING_MODULE)
    solve(ask(author=outsider, title="Done with"))
    delete_post(actor=outsider, post=waiting.opening)
    solve(question)
    work()

    assert heard(outsider) == ["helper answered your question"]


def test_imported_threads_do_not_crowd_members_out(heard, work, monkeypatch, ask, solve, waiting, outsider):
    for places in ("BY_WORDS", "BY_MARK", "BY_MEANING"):
        monkeypatch.setattr(candidates, places, 2)
    stranger = User.objects.create_user("stranger", kind=User.Kind.IMPORTED)
    for _ in range(3):
        ask(author=stranger)
    solve(ask())
    work()

    assert heard(outsider) == [SOLVED]


def test_an_acceptance_that_is_taken_back_in_time_tells_nobody(heard, work, waiting, answer, asker, outsider):
    work()
    accept_answer(actor=asker, answer=answer)
    unaccept_answer(actor=asker, answer=answer)
    assert heard(outsider) == []

    accept_answer(actor=asker, answer=answer)
    assert heard(outsider) == [SOLVED]


def test_taking_it_back_stops_unsent_mail(heard, post_office, work, waiting, answer, asker, outsider):
    work()
    accept_answer(actor=asker, answer=answer)
    assert heard(outsider) == [SOLVED]
    unaccept_answer(actor=asker, answer=answer)

    assert heard(outsider) == []
    assert [letter.to for letter in post_office()] == [[asker.email]]


def test_the_notice_waits_for_the_solved_threads_triage(heard, work, waiting, ask, solve, outsider):
    work()
    solve(ask())
    assert heard(outsider) == []

    work()
    Errand.objects.update(due_at=timezone.now())
    assert heard(outsider) == [SOLVED]


def test_a_follower_with_two_such_threads_hears_once(heard, work, ask, waiting, answer, asker, outsider):
    ask(author=outsider, title="And again")
    follow(user=outsider, subject=answer.question)
    work()
    accept_answer(actor=asker, answer=answer)

    assert len(heard(outsider)) == 1
