import pytest
from django.db.models.functions import Now

from forum.actions.editing import delete_post, edit_post
from forum.actions.posting import post_answer, post_comment
from forum.tags import tags_of
from tests import texts
from triage import analysis, engine
from triage.models import Report
from triage.reports import findings_for
from triage.requests import retry_analysis


def report_of(question):
    return findings_for(question).report


def let_time_pass():
    Report.objects.update(due_at=Now())


def test_a_question_is_pending_until_the_worker_has_read_it(question, work):
    assert (findings_for(question).status, report_of(question)["error"]) == ("pending", None)

    work()

    assert findings_for(question).status == "done"
    assert report_of(question)["error"]["type"] == "RuntimeError"
    assert report_of(question)["causes"][0]["family"] == "shape"
    assert question.opening.report.engine_version == analysis.version()


def test_an_answer_gets_a_report_of_its_own(question, helper, work):
    answer = post_answer(author=helper, question=question, body=texts.MISSING_MODULE)
    work()

    assert Report.objects.get(post=answer).error_line == "ModuleNotFoundError: No module named 'cv2'"
    assert report_of(question)["error"]["type"] == "RuntimeError"


def test_a_result_never_overwrites_a_newer_revisions(question, asker, work, monkeypatch):
    explain = engine.explain

    def edit_meanwhile(reading):
        monkeypatch.undo()
        edit_post(editor=asker, post=question.opening, body=texts.MISSING_MODULE)
        work()
        return explain(reading)

    monkeypatch.setattr(engine, "explain", edit_meanwhile)
    work()

    assert report_of(question)["error"]["type"] == "ModuleNotFoundError"
    assert tags_of(question) == []


def test_a_task_that_runs_twice_analyses_once(question):
    analysis.analyse_post(question.opening.pk)
    analysis.analyse_post(question.opening.pk)

    assert question.events.filter(kind="triaged").count() == 1


def test_versions_count_from_the_asker_but_not_from_an_answerer(question, asker, helper, work):
    answer = post_answer(author=helper, question=question, body="It works for me with torch 1.13.1.")
    comment = post_comment(author=asker, parent=answer, body="I am on torch 2.3.0.")
    work()
    assert report_of(question)["environment"]["packages"] == {"torch": ["2.3.0"]}

    delete_post(actor=asker, post=comment)
    work()
    assert report_of(question)["environment"]["packages"] == {}


def test_a_tag_that_a_person_removed_stays_removed(question, asker, work):
    work()
    assert tags_of(question) == ["torch"]

    edit_post(editor=asker, post=question.opening, body=texts.shape_error(line=7), remove_tags=["torch"])
    work()
    assert tags_of(question) == []


@pytest.mark.parametrize(("chosen", "left"), [([], []), (["torch"], ["torch"])])
def test_triage_takes_back_only_its_own_tags(ask, asker, work, chosen, left):
    question = ask(tags=chosen)
    work()
    edit_post(editor=asker, post=question.opening, body=texts.MISSING_MODULE)
    work()

    assert tags_of(question) == left


def test_a_post_that_crashes_the_engine_fails_visibly_and_can_be_retried(
    question, outsider, client, work, monkeypatch
):
    monkeypatch.setattr(engine, "explain", lambda reading: 1 / 0)
    for _ in range(analysis.MOST_ATTEMPTS):
        assert findings_for(question).status == "pending"
        let_time_pass()
        work()
    assert "The diagnosis failed" in client.get(question.get_absolute_url()).text

    monkeypatch.undo()
    retry_analysis(actor=outsider, question=question)
    work()
    assert findings_for(question).status == "done"


def test_a_post_that_kills_its_worker_is_not_tried_for_ever(question, work, monkeypatch):
    def die(reading):
        raise SystemExit

    monkeypatch.setattr(engine, "explain", die)
    for _ in range(analysis.MOST_ATTEMPTS):
        with pytest.raises(SystemExit):
            work()
        assert not analysis.due_posts(), "a claimed post is left alone for a while"
        let_time_pass()
    work()

    assert findings_for(question).status == "failed"
