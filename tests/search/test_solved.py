"""However a thread comes to be solved, a tag's list and a search show it at once, with no worker's help."""

import pytest

from forum.actions.accepting import unaccept_answer
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.tag_names import merge_tags
from forum.actions.tagging import retag_question
from forum.lists import Tab, read_tab
from forum.models import Tag


@pytest.fixture
def solved(api):
    """The titles in a tag's solved list, once a search has given the same."""

    def titles(tag="gpu"):
        listed = {row.question.title for row in read_tab(Tab.SOLVED, tag=Tag.objects.get(name=tag)).rows}
        found = api().post("/api/v1/search/", {"q": "quokka is:solved"}).json()["results"]
        assert {result["thread"]["title"] for result in found} == listed
        return listed

    return titles


def test_accepting_and_taking_it_back(ask, solve, asker, work, solved):
    question = ask("A quokka.", title="Asked", tags=["gpu"])
    work()
    assert solved() == set()

    answer = solve(question).accepted_answer
    assert solved() == {"Asked"}

    unaccept_answer(actor=asker, answer=answer)
    assert solved() == set()


def test_merging_into_a_solved_thread_and_leaving_it(ask, solve, moderator, work, solved):
    target = solve(ask("Something else.", title="Target"))
    duplicate = ask("A quokka.", tags=["gpu"])
    work()

    merge_questions(actor=moderator, duplicate=duplicate, target=target)
    assert solved() == {"Target"}

    unmerge_question(actor=moderator, duplicate=duplicate)
    assert solved() == set()


def test_a_tag_that_comes_after_the_solution(ask, solve, moderator, work, solved):
    question = solve(ask("A quokka.", title="Asked"))
    ask("Another.", tags=["cards"])
    work()

    retag_question(actor=moderator, question=question, add=["gpu"])
    assert solved() == {"Asked"}

    merge_tags(actor=moderator, tag_name="gpu", into="cards")
    assert solved("cards") == {"Asked"}
