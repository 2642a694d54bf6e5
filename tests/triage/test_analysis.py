from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.db.models.functions import Now

from forum.actions.editing import delete_post, edit_post
from forum.actions.posting import post_answer, post_comment
from forum.tags import tags_of
from tests import texts
from triage import analysis
from triage.isolation import EngineFailure, EngineLost
from triage.models import IndexEntry, Report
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
    diagnose = analysis.diagnose_question

    def edit_meanwhile(post, seconds):
        monkeypatch.undo()
        edit_post(editor=asker, post=question.opening, body=texts.MISSING_MODULE)
        work()
        return diagnose(post)

    monkeypatch.setattr(analysis, "diagnose_question", edit_meanwhile)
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


def test_a_post_that_the_engine_fails_on_twice_fails_visibly_and_can_be_retried(
    question, outsider, client, work, break_engine, monkeypatch
):
    break_engine(EngineFailure)
    for _ in range(2):
        assert findings_for(question).status == "pending"
        let_time_pass()
        work()
    assert "The diagnosis failed" in client.get(question.get_absolute_url()).text

    monkeypatch.undo()
    retry_analysis(actor=outsider, question=question)
    work()
    assert findings_for(question).status == "done"


def test_a_failed_edit_leaves_no_old_report_and_is_found_by_its_words(
    question, asker, api, work, break_engine
):
    work()
    edit_post(editor=asker, post=question.opening, body="The marmalade tensor is upside down.")
    break_engine(EngineFailure)
    for _ in range(2):
        let_time_pass()
        work()

    assert (findings_for(question).status, report_of(question)["error"]) == ("failed", None)
    found = api().get("/api/v1/search/?q=marmalade").json()["results"]
    assert [each["thread"]["id"] for each in found] == [question.pk]


def test_a_failed_answer_shows_on_its_own_thread_until_it_is_deleted(answer, ask, client, work):
    def offers_a_retry(question):
        return "An answer could not be analysed" in client.get(question.get_absolute_url()).text

    other = ask()
    work()
    assert not offers_a_retry(answer.question)

    Report.objects.filter(post=answer).update(status="failed")
    assert (offers_a_retry(answer.question), offers_a_retry(other)) == (True, False)

    delete_post(actor=answer.author, post=answer)
    assert not offers_a_retry(answer.question)


def test_retrying_a_thread_covers_its_failed_answers(answer, outsider, work):
    work()
    Report.objects.filter(post=answer).update(status="failed")

    retry_analysis(actor=outsider, question=answer.question)
    work()

    assert list(Report.objects.order_by("pk").values_list("status", "generation")) == [
        ("done", 1),
        ("done", 2),
    ]


@pytest.mark.parametrize("outage", [OperationalError, EngineLost])
def test_outages_in_a_row_are_not_held_against_a_post(question, work, break_engine, monkeypatch, outage):
    break_engine(outage)
    for _ in range(analysis.MOST_ATTEMPTS - 1):
        work()
        let_time_pass()

    monkeypatch.undo()
    work()

    assert findings_for(question).status == "done"


def test_a_post_that_kills_its_worker_is_not_tried_for_ever(question, work, break_engine):
    break_engine(SystemExit)
    for _ in range(analysis.MOST_ATTEMPTS):
        with pytest.raises(SystemExit):
            work()
        let_time_pass()
    work()

    assert findings_for(question).status == "failed"


def test_the_latest_post_is_analysed_first(ask):
    posts = [ask().opening.pk for _ in range(3)]

    assert not analysis.analyse_new_posts(60)

    assert list(Report.objects.order_by("-analysed_at").values_list("pk", flat=True)) == posts


def test_background_work_does_not_put_back_a_post_that_someone_waits_for(question):
    analysis.mark_pending(question.opening.pk, urgent=False)

    assert list(analysis.new_posts()) == [question.opening.pk]


def test_an_analysis_that_comes_out_the_same_rewrites_neither_report_nor_index(ask, work):
    def stored():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_column_toast_chunk_id(data) FROM triage_report")
            return cursor.fetchone()[0], IndexEntry.objects.values("written_at", "is_compared").get()

    question = ask("\n\n".join(texts.shape_error(folder=f"/{uuid4()}", got=size) for size in range(30)))
    work()
    before = stored()

    analysis.mark_pending(question.opening.pk, urgent=False)
    analysis.analyse_post(question.opening.pk)

    assert before[0] is not None
    assert stored() == before
