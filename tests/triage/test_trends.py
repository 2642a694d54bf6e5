from datetime import UTC, date, datetime, timedelta

import pytest

from forum.actions.editing import delete_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer, post_comment
from forum.models import Post, Question
from forum.models.questions import UNDATED
from forum.models.sources import SAMPLES
from tests import texts
from triage.trends.outcomes import Figures, read_outcomes
from triage.trends.periods import Period, Step
from triage.trends.rising import Setup, Trend, rising_errors
from triage.trends.scope import Scope

NOW = datetime(2026, 3, 18, 12, tzinfo=UTC)  # a Wednesday
EVERYTHING = Scope(NOW)
HOUR = 3600


@pytest.fixture
def asked(ask):
    numbers = iter(range(1000))

    def asked(days_ago, body="It fails.", **fields):
        question = ask(body, title=f"Question {next(numbers)}")
        fields = {"created_at": NOW - timedelta(days=days_ago), **fields}
        Question.objects.filter(pk=question.pk).update(**fields)
        return Question.objects.get(pk=question.pk)

    return asked


@pytest.fixture
def answered(helper):
    def answered(question, hours, author=helper):
        answer = post_answer(author=author, question=question, body=f"Try this, after {hours} hours.")
        moment = None if hours is None else question.created_at + timedelta(hours=hours)
        Post.objects.filter(pk=answer.pk).update(created_at=moment)
        return answer

    return answered


def total(scope=EVERYTHING, period=Period.QUARTER):
    return read_outcomes(scope, period).total


def test_an_empty_forum_has_no_rate_and_no_median(db):
    outcomes = read_outcomes(EVERYTHING, Period.MONTH)

    assert (outcomes.total.solved_rate, outcomes.total.median_wait) == (None, None)
    assert [step.figures for step in outcomes.steps] == [Figures()] * 30
    assert rising_errors(EVERYTHING) == []


@pytest.mark.parametrize(
    ("step", "starts"),
    [
        (Step.DAY, [date(2026, 3, 16), date(2026, 3, 17), date(2026, 3, 18)]),
        (Step.WEEK, [date(2026, 3, 2), date(2026, 3, 9), date(2026, 3, 16)]),
        (Step.MONTH, [date(2026, 1, 1), date(2026, 2, 1), date(2026, 3, 1)]),
        (Step.YEAR, [date(2024, 1, 1), date(2025, 1, 1), date(2026, 1, 1)]),
    ],
)
def test_steps_start_where_the_calendar_does(step, starts):
    assert step.starts(3, until=NOW.date()) == starts


@pytest.mark.parametrize(
    ("period", "count"), [(Period.MONTH, 2), (Period.QUARTER, 3), (Period.YEAR, 4), (Period.DECADE, 5)]
)
def test_a_periods_steps_add_up_to_its_total(asked, period, count):
    for days_ago in (-1, 0, 29, 30, 200, 2000, 4000):
        asked(days_ago)

    outcomes = read_outcomes(EVERYTHING, period)

    assert outcomes.total.asked == sum(step.figures.asked for step in outcomes.steps) == count


def test_the_solved_rate_counts_accepted_completed_and_merged_into_solved(asked, solve, moderator):
    solved = solve(asked(1))
    asked(1, closed_as_completed=True)
    merge_questions(actor=moderator, duplicate=asked(1), target=solved)
    asked(1)
    asked(8)

    steps = read_outcomes(EVERYTHING, Period.QUARTER).steps

    assert [(step.start, step.figures.solved_rate) for step in steps[-3:]] == [
        (date(2026, 3, 2), None),
        (date(2026, 3, 9), 0),
        (date(2026, 3, 16), 0.75),
    ]


def test_the_wait_is_the_median_of_first_answers(asked, answered):
    for hours in (1, 3, 200):
        question = asked(20)
        answered(question, hours + 5)
        answered(question, hours)
    asked(20)

    assert total() == Figures(asked=4, solved=0, answered=3, timed=3, median_wait=3 * HOUR)


def test_own_replies_comments_and_deleted_answers_are_no_first_answer(asked, answered, asker, helper):
    question = asked(3)
    answered(question, 1, author=asker)
    delete_post(actor=helper, post=answered(question, 2))
    post_comment(author=helper, parent=question.opening, body="Which version?")
    assert total().answered == 0

    answered(question, 5)
    assert total().median_wait == 5 * HOUR


def test_an_unknown_author_is_not_taken_for_the_asker(asked, answered):
    answer = answered(asked(3, author=None), 2)
    Post.objects.filter(pk=answer.pk).update(author=None)

    assert total().median_wait == 2 * HOUR


def test_undated_and_misdated_posts_give_no_wait(asked, answered):
    answered(asked(0, created_at=UNDATED), 1)
    partly_dated = asked(3)
    answered(partly_dated, None)
    answered(partly_dated, 50)
    answered(asked(3), -4)
    answered(asked(3), 2)

    assert total(period=Period.DECADE) == Figures(asked=3, answered=3, timed=1, median_wait=2 * HOUR)


def test_a_deleted_thread_takes_its_duplicates_out_of_the_figures(asked, moderator):
    target = asked(1)
    merge_questions(actor=moderator, duplicate=asked(1), target=target)
    asked(1)
    delete_post(actor=moderator, post=target.opening)

    assert total().asked == 1


def test_figures_are_split_by_framework_and_then_by_release(asked, solve, work):
    solve(asked(1, f"torch 2.3.0+cpu and torch 2.3.1\n\n{texts.SHAPE_ERROR}"))
    asked(1, f"torch 2.3.1 and torch 2.10.0\n\n{texts.SHAPE_ERROR}")
    asked(1, texts.SHAPE_ERROR)
    asked(1, "TensorFlow 2.3.0 does not see my GPU.")
    work()

    def split(scope):
        parts = read_outcomes(scope, Period.MONTH).parts
        return [(name, figures.asked, figures.solved) for name, figures in parts]

    assert split(EVERYTHING) == [("torch", 3, 1), ("tensorflow", 1, 0)]
    assert split(Scope(NOW, "torch")) == [("2.3", 2, 1), ("2.10", 1, 0)]
    assert [total(Scope(NOW, "torch", release)).asked for release in ("2.3", "2.1", "")] == [2, 0, 3]


def test_a_rising_error_counts_merged_duplicates_and_names_its_versions(asked, moderator, work):
    body = f"I have torch 2.6.0.\n\n{texts.SHAPE_ERROR}"
    target = asked(10, body)
    merge_questions(actor=moderator, duplicate=asked(0, body), target=target)
    asked(6.9, body)
    asked(2, texts.shape_error(got=64))
    asked(0, body, created_at=UNDATED)
    asked(35, body)
    for days_ago in (1, 2, 8, 9, 15, 16, 22, 23, 29, 30):
        asked(days_ago, texts.MISSING_MODULE)
    work()

    (error,) = rising_errors(EVERYTHING)

    assert (error.trend.weeks, error.trend.usual) == ([0, 0, 0, 1, 3], 0.25)
    assert error.error_line.startswith("RuntimeError: mat1 and mat2")
    assert error.thread == target
    assert error.setups == [Setup("torch", "2.6", 2), Setup("torch", "", 1)]
    assert [each.trend.this_week for each in rising_errors(Scope(NOW, "torch", "2.6"))] == [2]
    assert rising_errors(Scope(NOW, "jax")) == []


def test_one_question_is_no_trend_and_a_new_error_beats_a_busy_ones_good_week():
    new, busy = Trend([0, 0, 0, 0, 6]), Trend([20, 20, 20, 20, 30])

    assert not Trend([0, 0, 0, 0, 1]).is_rising
    assert not Trend([20, 20, 20, 20, 29]).is_rising
    assert busy.is_rising
    assert new.surprise > busy.surprise


def test_the_samples_instant_answers_do_not_shorten_the_wait(asked, answered):
    answered(asked(1, source=SAMPLES, source_id="one"), hours=0)
    answered(asked(1), hours=4)

    assert total() == Figures(asked=2, answered=2, timed=1, median_wait=4 * HOUR)
