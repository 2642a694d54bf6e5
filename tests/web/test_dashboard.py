from datetime import timedelta

import pytest

from forum.models import Post
from tests import texts
from tests.html import Document
from unstuck.web.dashboard.charts import Point, bar_chart, duration, time_scale

PAGE, API = "/moderation/dashboard/", "/api/v1/dashboard/"
MODERATE = ("read", "moderate")


@pytest.fixture
def busy_day(ask, solve, work):
    body = f"With torch 2.6.0:\n\n{texts.SHAPE_ERROR}"
    solved = solve(ask(body, title="The first"))
    Post.objects.filter(kind="answer").update(created_at=solved.created_at + timedelta(minutes=90))
    ask(body, title="The second")
    work()


def test_the_charts_and_their_table_show_the_same_figures(signed_in, moderator, busy_day):
    page = Document(signed_in(moderator).get(PAGE))

    assert "50% 1 of 2 questions" in page.words
    assert ": 50%, 1 of 2" in page.words
    assert ": 1.5 h, the median of 1" in page.words
    assert page.words.count("21150%1.5 h") == 2  # the cells of this week's row, and of torch's
    assert (
        "RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10) torch 2.6 × 2"
        in page.words
    )
    assert [each for _, each in page.elements if "style" in each] == []
    assert all(each["aria-label"] for tag, each in page.elements if each.get("role") == "img")


def test_a_framework_leads_to_its_versions(signed_in, moderator, busy_day):
    client = signed_in(moderator)

    assert "By version of torch" in Document(client.get(PAGE, {"framework": "torch", "period": "year"})).words
    other = Document(client.get(PAGE, {"framework": "torch", "version": "1.0"}))
    assert "Nothing was asked about this in the last 13 weeks" in other.words


@pytest.mark.parametrize("query", [{"period": "forever"}, {"framework": "\0"}])
def test_a_bad_address_is_not_found(signed_in, moderator, query):
    assert signed_in(moderator).get(PAGE, query).status_code == 404


def test_only_moderators_see_the_figures(signed_in, api, asker, moderator):
    assert signed_in(asker).get(PAGE).status_code == 403
    assert api(asker).get(API).status_code == api(moderator).get(API).status_code == 403


def test_the_api_gives_the_figures(api, moderator, busy_day):
    figures = api(moderator, MODERATE).get(API, {"period": "month", "framework": "torch"}).json()

    assert figures["total"] == {
        "asked": 2,
        "solved": 1,
        "solved_rate": 0.5,
        "answered": 1,
        "timed": 1,
        "median_seconds_to_answer": 5400,
    }
    assert (figures["step"], len(figures["steps"])) == ("day", 30)
    assert figures["parts"] == [{"name": "2.6", "figures": figures["total"]}]
    assert [(each["weeks"], each["setups"]) for each in figures["rising"]] == [
        ([0, 0, 0, 0, 2], [{"framework": "torch", "version": "2.6", "questions": 2}])
    ]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"period": "forever"}, "period"),
        ({"version": "2.3"}, "version"),
        ({"framework": "torch", "version": "2.3.1"}, "version"),
    ],
)
def test_the_api_names_a_bad_parameter(api, moderator, query, field):
    assert list(api(moderator, MODERATE).get(API, query).json()["error"]["fields"]) == [field]


def test_a_bar_of_zero_shows_and_a_missing_one_does_not():
    chart = bar_chart([Point("a", 0, ""), Point("b", None, ""), Point("c", 2, ""), Point("d", 4, "")], top=4)

    assert [(bar.x + bar.width / 2, bar.y, bar.height) for bar in chart.bars] == [
        (12.5, 99, 1),
        (62.5, 50, 50),
        (87.5, 0, 100),
    ]


@pytest.mark.parametrize(
    ("seconds", "words", "top"),
    [(0, "0 s", "2 min"), (1500, "25 min", "30 min"), (90_000, "25 h", "48 h"), (10**7, "115.7 d", "120 d")],
)
def test_a_wait_is_put_in_words_under_a_round_top(seconds, words, top):
    assert (duration(seconds), duration(time_scale(seconds))) == (words, top)
