from io import StringIO

import pytest
from django.core.management import call_command

from forum.access import listed_questions, visible_posts
from forum.actions.posting import post_answer
from forum.actions.voting import cast_vote
from forum.models import Question, User
from forum.samples import read_samples
from tests.html import Document
from triage.models import Report

pytestmark = pytest.mark.django_db


def samples(action):
    return call_command("samples", action, stdout=StringIO())


def test_samples_load_once_diagnosed_and_marked(client):
    samples("load")
    samples("load")

    assert Question.objects.count() == len(read_samples())
    assert set(Report.objects.values_list("status", flat=True)) == {"done"}
    assert Document(client.get("/questions/")).text.count("Sample") == len(read_samples())
    assert not any(author.has_usable_password() for author in User.objects.all())


def test_the_front_pages_example_finds_a_solved_sample(client):
    samples("load")

    solved = client.get("/?example").context["diagnosis"].solved

    assert "Same error" in solved[0].match.reasons


def test_removing_samples_leaves_all_that_members_wrote(question, helper, moderator):
    samples("load")
    first, second = Question.objects.exclude(pk=question.pk)[:2]
    answer = post_answer(author=helper, question=first, body="A member's own words")
    cast_vote(voter=helper, post=second.opening, value=1)

    samples("remove")

    assert list(listed_questions()) == [question]
    assert set(Question.objects.all()) == {question, first}
    assert answer in visible_posts(moderator)


def test_removing_untouched_samples_leaves_no_trace():
    samples("load")
    samples("remove")

    assert (Question.objects.count(), User.objects.count(), Report.objects.count()) == (0, 0, 0)
