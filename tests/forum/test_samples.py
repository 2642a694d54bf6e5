from io import StringIO

import pytest
from django.core.management import call_command

from forum.access import listed_questions, visible_posts
from forum.actions.accepting import accept_answer
from forum.actions.posting import post_answer
from forum.actions.samples import load_samples, remove_samples
from forum.actions.spam import remove_spam
from forum.actions.suspending import suspend_member
from forum.actions.voting import cast_vote
from forum.models import Question, User
from forum.samples import read_samples
from tests.html import Document
from triage.models import Report
from triage.teaching.actions import Lesson, teach_cause
from triage.teaching.matching import offered_causes

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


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


@pytest.fixture
def one_sample(monkeypatch):
    monkeypatch.setattr("forum.actions.samples.read_samples", lambda: read_samples()[:1])
    load_samples()
    return Question.objects.get()


def test_samples_whose_authors_were_disciplined_go_and_the_log_still_reads(signed_in, one_sample, moderator):
    remove_spam(actor=moderator, member=User.objects.get(username="sample-asker"))
    suspend_member(actor=moderator, member=User.objects.get(username="sample-helper"), days=1)

    assert remove_samples() == (1, 0)
    assert "suspended sample-helper" in Document(signed_in(moderator).get("/moderation/log/")).words


def test_a_cause_taught_from_a_sample_is_paused_when_that_is_hidden(one_sample, helper, moderator):
    answer = post_answer(author=helper, question=one_sample, body="A member's own words")
    accept_answer(actor=moderator, answer=answer)
    lesson = Lesson(title="T", family="shape", explanation="", fix="F", needs_error=True, phrase="")
    teach_cause(actor=moderator, answer=answer, lesson=lesson)

    assert remove_samples() == (0, 1)
    assert not offered_causes()
