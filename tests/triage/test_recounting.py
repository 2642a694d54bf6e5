"""A large forum's counts are kept ready. Here any forum is large, and any author prolific."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from forum import keeping, members
from forum.actions.editing import delete_post, hide_post, restore_post
from forum.actions.merging import merge_questions
from forum.audit import EVERYTHING, find_events
from forum.profiles import record_of
from forum.tag_directory import complete_tag, find_tags
from tests import texts
from triage.duplicates.groups import read_groups, read_members
from triage.records import unexplained_errors
from triage.recounting import recount
from triage.similar.index import forget_question
from triage.trends.outcomes import read_outcomes
from triage.trends.periods import Period
from triage.trends.rising import rising_errors
from triage.trends.scope import Scope

pytestmark = pytest.mark.slow

PAGES = [
    "/tags/",
    "/tags/-/complete/?q=v",
    "/moderation/dashboard/",
    "/moderation/dashboard/?period=decade",
    "/causes/-/records/",
    "/moderation/duplicates/groups/",
    "/moderation/members/",
]


@pytest.fixture
def alike(ask, work, monkeypatch, settings):
    settings.MODEL_FOLDER = None
    monkeypatch.setattr(keeping, "LARGE", 0)
    monkeypatch.setattr(members, "PROLIFIC", 0)
    threads = [ask(texts.shape_error(got=500 + number), tags=["vision"]) for number in range(3)]
    work()
    recount()
    return threads


def test_counts_stand_until_they_are_renewed(alike, ask, solve, helper):
    def counts():
        solved = read_outcomes(Scope(timezone.now()), Period.DECADE).total.solved
        return dict(find_tags())["vision"], solved, record_of(helper).reputation

    solve(alike[0])
    recount()
    solve(ask(tags=["vision"]))
    assert counts() == (3, 1, 15)

    recount()
    assert counts() == (4, 2, 30)


def test_no_page_has_anything_left_to_count(alike, moderator, signed_in, django_assert_max_num_queries):
    browser = signed_in(moderator)
    with CaptureQueriesContext(connection) as queries:
        assert {browser.get(page).status_code for page in PAGES} == {200}

    assert not [
        query for query in queries if str(query["sql"]).startswith(('INSERT INTO "cache"', 'UPDATE "cache"'))
    ]
    with django_assert_max_num_queries(12):
        browser.get("/tags/", {"q": "vis"})


def test_the_moderators_page_of_a_prolific_newcomer_counts_no_votes(alike, asker, moderator, signed_in):
    browser = signed_in(moderator)
    with CaptureQueriesContext(connection) as queries:
        assert "newcomer" in browser.get(f"/moderation/members/{asker.username}/").text

    assert not [query for query in queries if "forum_vote" in query["sql"]]


def test_a_renamed_tag_shows_at_once(alike, moderator, signed_in):
    signed_in(moderator).post("/moderation/tags/vision/rename/", {"name": "images"})

    assert dict(find_tags()) == {"images": 3, "torch": 3}


def test_completion_knows_a_new_tag_and_no_hidden_one_at_once(alike, ask, moderator):
    spam = ask(tags=["cheap-pills"])
    assert [completion.name for completion in complete_tag("cheap")] == ["cheap-pills"]

    recount()
    delete_post(actor=moderator, post=spam.opening)
    assert complete_tag("cheap") == []


def test_a_tag_goes_and_returns_at_once_with_the_thread_that_its_author_deletes(alike, ask, asker):
    first, second = (ask(tags=[name]).opening for name in ("mine-1", "mine-2"))
    recount()
    delete_post(actor=asker, post=first)
    assert find_tags("mine") == [("mine-2", 1)]

    restore_post(actor=asker, post=first)
    delete_post(actor=asker, post=second)
    assert find_tags("mine") == [("mine-1", 1)]


def test_a_group_is_shown_as_it_is_now_and_a_page_at_a_time(alike, moderator):
    first, second, third = alike
    (group,) = read_groups(size=10).groups
    pages = [read_members(group.fingerprint, group.cause, start=start, size=1) for start in (0, 1)]
    assert [(page.candidates[0].question, page.possible, page.next_start) for page in pages] == [
        (second, 2, 1),
        (third, 2, None),
    ]

    merge_questions(actor=moderator, duplicate=third, target=first)
    assert [group.size for group in read_groups(size=10).groups] == [2]
    merge_questions(actor=moderator, duplicate=second, target=first)
    assert read_groups(size=10).groups == []


def test_a_rising_error_outlasts_the_purge_of_a_question_that_was_counted(alike):
    forget_question(alike[-1].pk)

    assert [error.thread for error in rising_errors(Scope(timezone.now()))] == [alike[-2]]


def test_nothing_of_a_hidden_thread_outlasts_it_in_kept_counts(alike, ask, work, moderator):
    error = texts.MISSING_MODULE.replace("ModuleNotFoundError: No module named", "PillError: Buy")
    spam = [ask(f"Day {day}.\n\n{error}", tags=["cheap-pills"]) for day in range(2)]
    work()
    recount()

    def shown():
        errors = [rising_errors(Scope(timezone.now())), unexplained_errors()]
        return ["PillError" in str(each) for each in errors] + [bool(find_tags("pills"))]

    assert shown() == [True, True, True]
    for question in spam:
        hide_post(actor=moderator, post=question.opening)
    assert shown() == [False, False, False]


def test_the_log_about_a_member_is_the_same_however_prolific_they_are(alike, asker, solve, monkeypatch):
    solve(alike[0])
    as_prolific = set(find_events(kind=EVERYTHING, member=asker))
    monkeypatch.setattr(members, "PROLIFIC", 1000)

    assert as_prolific == set(find_events(kind=EVERYTHING, member=asker)) != set()
