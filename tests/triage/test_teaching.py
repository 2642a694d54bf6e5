from dataclasses import replace
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import call_command

import pastes
from forum.actions.editing import edit_post, hide_post, restore_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_comment
from forum.actions.purging import purge_history, purge_secret
from forum.actions.spam import remove_spam
from forum.models import Post, Revision
from tests import texts
from tests.racing import at_once
from triage.choices import all_choices, find_cause
from triage.corrections import drop_cause, rule_on_causes, ruling_on, undo_corrections
from triage.diagnosing import diagnose_draft, diagnose_question
from triage.models import Report, TaughtCause
from triage.refreshing import refresh_for
from triage.teaching.actions import Lesson, amend_cause, edit_cause, retire_cause, teach_cause, unsaved_cause
from triage.teaching.drafting import draft_lesson
from triage.teaching.matching import questions_matching
from triage.teaching.upkeep import erase_causes_from
from triage.verdicts import confirm_fix

SHAPE_CAUSE = "torch-linear-input-size"
OTHER_CAUSE = "torch-conv-channels"
LESSON = Lesson(
    title="The scratch lease ran out",
    family="data",
    explanation="Leases last a week.",
    fix="Run `lease renew`.",
    needs_error=True,
    phrase="",
)
THEN = "\n\nDuring handling of the above exception, another exception occurred:\n\n"
GAVE_UP = 'Traceback (most recent call last):\n  File "run.py", line 2, in <module>\nLaunchError: giving up'
QUEUE = "My job never starts. All it says is\n\n(Job 4411 held: fair-share [gpu] is used up for group vision)"
QUEUE_LESSON = replace(LESSON, needs_error=False, phrase="job * held: fair-share [gpu]")


def lease_error(number=7):
    return f"""\
Traceback (most recent call last):
  File "/srv/app/load.py", line {number}, in <module>
    scratch.mount()
LeaseError: lease {number} on /scratch/run{number} has run out"""


def report_of(question):
    return Report.objects.get(post=question.opening).data


def causes_of(question):
    return [cause["id"] for cause in report_of(question)["causes"]]


def pasted(body):
    return [cause.id for cause in diagnose_draft(title="", body=body).causes]


@pytest.fixture
def teach(ask, solve, moderator, work):
    def teach(body=None, lesson=LESSON):
        question = solve(ask(body or lease_error()), lesson.fix)
        work()
        cause = teach_cause(actor=moderator, answer=question.accepted_answer, lesson=lesson)
        work()
        return cause

    return teach


def test_a_ruling_survives_an_edit_the_askers_undo_and_a_rebuild(question, asker, moderator, work):
    rule_on_causes(actor=moderator, question=question, cause=OTHER_CAUSE, dropped=[SHAPE_CAUSE])
    edit_post(editor=asker, post=question.opening, body=texts.shape_error(got=99))
    undo_corrections(actor=asker, question=question)
    work()
    Report.objects.update(data={})
    call_command("rebuild")
    refresh_for(30)
    assert (causes_of(question), report_of(question)["ruling"]) == ([OTHER_CAUSE], "chosen")


def test_a_hidden_diagnosis_stays_hidden_until_it_is_shown_again(question, asker, moderator, work):
    rule_on_causes(actor=moderator, question=question, hidden=True)
    edit_post(editor=asker, post=question.opening, body=texts.shape_error(got=99))
    work()
    assert (causes_of(question), report_of(question)["ruling"]) == ([], "hidden")
    rule_on_causes(actor=moderator, question=question, hidden=False)
    work()
    assert causes_of(question) == [SHAPE_CAUSE]


@pytest.mark.django_db(transaction=True)
def test_causes_dropped_at_once_all_stay_dropped(question, moderator):
    causes = sorted(choice.id for choice in all_choices()[:6])
    at_once([partial(drop_cause, actor=moderator, question=question, cause=cause) for cause in causes])
    assert ruling_on(question).dropped == causes


def test_amending_a_cause_keeps_what_another_moderator_has_just_changed(teach, moderator):
    as_both_read_it = teach()
    amend_cause(actor=moderator, cause=as_both_read_it, title="No lease")
    cause = amend_cause(actor=moderator, cause=as_both_read_it, fix="Renew it.")
    assert Lesson.of(cause) == replace(LESSON, title="No lease", fix="Renew it.")


def test_a_ruling_takes_a_moderator_and_a_known_cause(question, asker, moderator):
    with pytest.raises(PermissionDenied):
        rule_on_causes(actor=asker, question=question, hidden=True)
    for unknown in ("absent", "taught-1", f"taught-{10**30}"):
        with pytest.raises(ValidationError, match="There is no cause"):
            rule_on_causes(actor=moderator, question=question, cause=unknown)


def test_every_cause_has_words_for_a_post_that_it_did_not_match(db):
    causes = [find_cause(choice.id) for choice in all_choices()]
    assert [cause.id for cause in causes if not (cause.explanation and cause.fix)] == []


def test_a_taught_cause_reaches_earlier_and_later_posts_with_that_error(ask, teach, work):
    earlier, unrelated = ask(lease_error(8)), ask()
    cause = teach()
    later = ask(lease_error(9))
    work()
    assert causes_of(earlier) == causes_of(later) == pasted(lease_error(10)) == [cause.cause_id]
    assert causes_of(unrelated) == [SHAPE_CAUSE]
    given = report_of(later)["causes"][0]
    assert given.keys() - report_of(unrelated)["causes"][0].keys() == {"taught_from"}
    assert given["evidence"] == ["LeaseError: lease 9 on /scratch/run9 has run out"]
    assert given["taught_from"] == f"/questions/{cause.example.question_id}/#post-{cause.answer_id}"


def test_a_taught_error_beside_the_one_that_matters_counts_only_if_that_is_unexplained(ask, teach):
    puzzling = ask(f"{lease_error(8)}{THEN}{GAVE_UP}")
    explained = ask(f"{lease_error(8)}{THEN}{texts.SHAPE_ERROR}")
    cause = teach()
    assert [(each["id"], each["confidence"]) for each in report_of(puzzling)["causes"]] == [
        (cause.cause_id, "medium")
    ]
    assert causes_of(explained) == [SHAPE_CAUSE]
    assert set(questions_matching(cause)) == {puzzling.pk, cause.example.question_id}


def test_a_taught_cause_comes_before_the_catalogues_and_can_be_dropped(question, teach, moderator, work):
    cause = teach(texts.shape_error(got=3))
    assert causes_of(question) == [cause.cause_id, SHAPE_CAUSE]
    rule_on_causes(actor=moderator, question=question, dropped=[cause.cause_id])
    work()
    assert causes_of(question) == [SHAPE_CAUSE]


@pytest.mark.parametrize(
    ("body", "matches"),
    [
        ("JOB 17_3  held:\nFair-Share [GPU] is used up", True),
        ("Job 17 held: fair-share g", False),
        ("Job 17\nwas fine. The other was held: fair-share [gpu]", False),
    ],
)
def test_a_phrase_matches_the_same_posts_in_the_preview_as_in_triage(ask, teach, body, matches):
    other = ask(body)
    cause = teach(QUEUE, QUEUE_LESSON)
    assert (other.pk in questions_matching(cause)) == matches
    assert (cause.cause_id in causes_of(other)) == (cause.cause_id in pasted(body)) == matches


def test_a_phrase_narrows_an_error_down(teach):
    cause = teach(lesson=replace(LESSON, phrase="scratch.mount"))
    assert cause.cause_id in pasted(lease_error(8))
    assert cause.cause_id not in pasted(lease_error(8).replace("scratch.mount", "archive.mount"))
    assert cause.cause_id not in pasted("scratch.mount() is slow")


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"needs_error": True}, "No error was read"),
        ({"phrase": " * "}, "Give a phrase"),
        ({"phrase": "job * held"}, "match too much"),
        ({"phrase": "some other words"}, "does not contain"),
        ({"phrase": texts.HUGGING_FACE_TOKEN}, "secret key"),
        ({"family": "cluster"}, "Choose one of"),
        ({"fix": " "}, "Say what to do"),
    ],
)
def test_a_lesson_that_cannot_work_is_refused(teach, change, advice):
    with pytest.raises(ValidationError, match=advice):
        teach(QUEUE, replace(QUEUE_LESSON, **change))


def test_only_an_accepted_answer_is_taught_and_only_once(answer, teach, moderator):
    with pytest.raises(ValidationError, match="Accept it first"):
        teach_cause(actor=moderator, answer=answer, lesson=LESSON)
    cause = teach()
    assert teach_cause(actor=moderator, answer=cause.answer, lesson=LESSON) == cause


@pytest.mark.parametrize(
    ("answer", "title", "explanation", "fix"),
    [
        (
            "The `fc` layer is small. Yes.\n\nWiden it.",
            "The fc layer is small",
            "The `fc` layer is small. Yes.",
            "Widen it.",
        ),
        ("Do this:\n\n```\na\n\nb\n```", "It fails", "", "Do this:\n\n```\na\n\nb\n```"),
    ],
)
def test_a_lesson_is_drafted_from_the_answer(ask, solve, answer, title, explanation, fix):
    lesson = draft_lesson(unsaved_cause(solve(ask(title="It fails"), answer).accepted_answer))
    assert lesson == Lesson(
        title=title, family="shape", explanation=explanation, fix=fix, needs_error=True, phrase=""
    )


def test_a_new_reader_derives_the_fingerprint_from_the_example_as_it_was_taught(teach, asker, monkeypatch):
    cause = teach()
    edit_post(editor=asker, post=cause.example, body=texts.SHAPE_ERROR)
    TaughtCause.objects.update(fingerprint="of-an-older-reader")
    monkeypatch.setattr(pastes, "VERSION", pastes.VERSION + 1)
    assert pasted(lease_error(8)) == [cause.cause_id]
    assert pasted(texts.SHAPE_ERROR) == [SHAPE_CAUSE]


def test_a_taught_cause_survives_a_merge_of_its_thread_and_a_rebuild(ask, teach, moderator, work):
    other, cause = ask(lease_error(8)), teach()
    merge_questions(actor=moderator, duplicate=cause.example.question, target=ask())
    work()
    Report.objects.update(data={})
    call_command("rebuild")
    refresh_for(30)
    assert causes_of(other) == [cause.cause_id]


def test_editing_a_cause_rewords_it_and_takes_it_from_threads_that_no_longer_match(
    ask, teach, moderator, work
):
    kept, lost = ask(lease_error(8)), ask(lease_error(9).replace("scratch.mount", "archive.mount"))
    cause = teach()
    lesson = replace(LESSON, title=f"Renew {texts.HUGGING_FACE_TOKEN}", phrase="scratch.mount")
    edit_cause(actor=moderator, cause=cause, lesson=lesson)
    work()
    assert report_of(kept)["causes"][0]["title"].startswith("Renew [redacted")
    assert cause.cause_id not in causes_of(lost)


def test_a_retired_cause_goes_at_once_and_comes_back_even_where_it_was_chosen(
    question, teach, moderator, work
):
    cause = teach()
    rule_on_causes(actor=moderator, question=question, cause=cause.cause_id)
    work()
    retire_cause(actor=moderator, cause=cause)
    assert causes_of(question) == [SHAPE_CAUSE]
    assert cause.cause_id not in pasted(lease_error())
    work()
    retire_cause(actor=moderator, cause=cause, retired=False)
    work()
    assert causes_of(question) == [cause.cause_id, SHAPE_CAUSE]


@pytest.mark.parametrize("source", ["answer", "example"])
def test_a_cause_is_paused_while_its_source_is_hidden(ask, teach, moderator, client, work, source):
    other, cause = ask(lease_error(8)), teach()
    hide_post(actor=moderator, post=getattr(cause, source))
    assert cause.cause_id not in causes_of(other) + pasted(lease_error())
    assert client.get(cause.get_absolute_url()).status_code == 404
    restore_post(actor=moderator, post=getattr(cause, source))
    work()
    assert causes_of(other) == [cause.cause_id]


def test_a_cause_goes_with_its_authors_spam(ask, teach, moderator, helper):
    other, cause = ask(lease_error(8)), teach()
    remove_spam(actor=moderator, member=helper)
    assert cause.cause_id not in causes_of(other)


def test_a_cause_is_erased_with_its_authors_posts(ask, teach, helper):
    other, cause = ask(lease_error(8)), teach()
    erase_causes_from(author=helper)
    assert cause.cause_id not in causes_of(other)
    assert not TaughtCause.objects.exists()


def test_a_purge_follows_a_secret_into_the_cause_and_its_copies(ask, asker, teach, moderator, work):
    other = ask(lease_error(8))
    cause = teach(lesson=replace(LESSON, fix="Sign in with swordfish-tuna and renew."))
    confirm_fix(asker=asker, question=other, cause_id=cause.cause_id)
    work()
    purge_secret(actor=moderator, post=cause.answer, secret="swordfish-tuna")
    for model in (TaughtCause, Report, Post, Revision):
        assert "swordfish" not in str(list(model.objects.values()))
    work()
    assert "Sign in with [redacted secret] and renew" in report_of(other)["causes"][0]["fix"]


def test_a_cause_outlasts_a_purge_of_its_examples_history(teach, asker, monkeypatch):
    cause = teach(lease_error(7).replace("run7", "private-name"))
    edit_post(editor=asker, post=cause.example, body=lease_error(7))
    purge_history(actor=asker, post=cause.example)
    monkeypatch.setattr(pastes, "VERSION", pastes.VERSION + 1)
    assert "private-name" not in str(list(TaughtCause.objects.values()))
    assert pasted(lease_error(8)) == [cause.cause_id]


def test_taught_causes_cost_a_question_one_query(question, teach, django_assert_num_queries):
    teach()
    teach(QUEUE, QUEUE_LESSON)
    post = question.opening
    with django_assert_num_queries(3):
        diagnose_question(post)


def test_a_phrase_is_found_inside_longer_words_and_in_the_askers_comment(ask, asker, teach):
    inside, commented = ask("It says release has run outside."), ask("It stops.")
    post_comment(author=asker, parent=commented.opening, body="The lease has run out, it says.")
    ask("It has run.")

    cause = teach("My lease has run out.", replace(LESSON, phrase="lease has run out", needs_error=False))

    assert set(questions_matching(cause)) == {inside.pk, commented.pk, cause.example.question_id}
