import time
from contextlib import closing, suppress
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models.functions import Now

from forum.actions.editing import render_again
from forum.actions.posting import post_comment
from forum.models import Event, Post
from triage import analysis, engine, refreshing
from triage.isolation import EngineFailure
from triage.models import IndexEntry, Report
from triage.refreshing import refresh_for
from triage.reports import findings_for
from triage.similar import neighbours


@pytest.fixture
def upgrade(work, monkeypatch):
    def to_a_new_catalogue():
        work()
        Report.objects.update(cause="old-cause")
        monkeypatch.setattr(engine, "version", lambda: "newer")

    return to_a_new_catalogue


def causes():
    return list(Report.objects.order_by("pk").values_list("cause", flat=True))


def test_an_upgrade_has_old_posts_analysed_again_without_announcing_it(question, upgrade):
    upgrade()
    events = Event.objects.count()
    assert findings_for(question).status == "done", "the old report shows until its turn comes"

    refresh_for(60)

    assert causes() == ["torch-linear-input-size"]
    assert Report.objects.get().engine_version == analysis.version()
    assert Event.objects.count() == events


def test_old_posts_wait_behind_a_new_one(question, upgrade, ask):
    upgrade()
    ask()

    assert refresh_for(0)
    assert causes() == ["old-cause", "torch-linear-input-size"]

    assert not refresh_for(60)
    assert causes() == ["torch-linear-input-size"] * 2


def test_a_post_that_comes_meanwhile_ends_the_refresh(question, upgrade, ask, monkeypatch):
    ask()
    upgrade()
    monkeypatch.setattr(analysis, "analyse_post", lambda post_id: ask())

    assert refresh_for(60)

    assert Report.objects.filter(is_urgent=False).count() == 1


def test_current_posts_are_left_alone(question, work, django_assert_num_queries):
    work()

    with django_assert_num_queries(6):
        refresh_for(60)


def test_a_post_that_the_new_engine_fails_on_keeps_its_report_and_is_not_tried_for_ever(
    question, upgrade, break_engine
):
    upgrade()
    break_engine(EngineFailure)

    refresh_for(60)
    Report.objects.update(due_at=Now())
    refresh_for(60)
    generation = Report.objects.get().generation
    refresh_for(60)

    assert Report.objects.values_list("status", "generation").get() == ("failed", generation)
    assert causes() == ["old-cause"]


@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit])
def test_a_post_that_cannot_be_rendered_again_holds_up_no_other(ask, work, monkeypatch, fault):
    def render_all_but_the_newest(post):
        if post == newest.opening:
            raise fault
        render_again(post)

    older, newest = ask(), ask()
    work()
    Post.objects.update(html_version="")
    monkeypatch.setattr(refreshing, "render_again", render_all_but_the_newest)

    with suppress(SystemExit):
        refresh_for(60)
    refresh_for(60)

    assert list(Post.objects.exclude(html_version="")) == [older.opening]


def test_rebuild_has_everything_redone_comments_included(question, asker, work):
    post_comment(author=asker, parent=question.opening, body="**so**")
    work()
    Post.objects.update(body_html="stale")
    Report.objects.update(cause="stale")

    call_command("rebuild", stdout=StringIO())
    refresh_for(60)

    assert Post.objects.get(kind="comment").body_html == "<p><strong>so</strong></p>"
    assert causes() == ["torch-linear-input-size"]


def test_comparing_pauses_only_while_others_use_the_database(ask, work, monkeypatch):
    ask()
    work()
    pauses = []

    def compare_again():
        IndexEntry.objects.update(is_compared=False)
        connection.cursor().execute("SELECT pg_stat_clear_snapshot()")
        with monkeypatch.context() as patch:
            patch.setattr(time, "sleep", pauses.append)
            refresh_for(60)
        assert IndexEntry.objects.get().is_compared

    compare_again()
    assert pauses == []

    with closing(connection.copy()) as other:
        monkeypatch.setattr(neighbours, "compare", _then(neighbours.compare, other))
        compare_again()
    assert pauses == [1]


def _then(compare, other):
    def compare_while_a_request_comes(question_id):
        compare(question_id)
        other.cursor().execute("SELECT 1")

    return compare_while_a_request_comes
