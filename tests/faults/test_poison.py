"""Texts that make the engine raise, crash or hang. site/sitecustomize.py is what makes them do so."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import texts
from tests.faults.browsers import Browser
from tests.faults.stream import failing_with
from tests.forums import eventually
from triage.analysis import MOST_ATTEMPTS
from unstuck.stack.supervisor import is_alive

pytestmark = pytest.mark.slow

KINDS = ["throw", "crash", "hang"]
STATE = """
SELECT status, attempts FROM triage_report JOIN forum_post AS post ON post.id = post_id
WHERE question_id = %s ORDER BY post.id
"""
ATTEMPT_AGAIN = """
UPDATE triage_report SET status = 'pending', attempts = 1 FROM forum_post AS post
WHERE post.id = post_id AND question_id = %s RETURNING 1
"""


def poisoned(kind):
    return f"My marmalade model has poison-{kind} in it.\n\n{texts.SHAPE_ERROR}"


def statuses(site, *questions):
    return [status for question in questions for status, _ in site.rows(STATE, question)]


def assert_overtaken(site, forum, *hanging):
    """A new post is done while the engine hangs on one of these, in its long second attempt."""

    def is_overtaken():
        tried_twice = [each for each in hanging if site.rows(STATE, each)[0][1] >= 2]
        stuck = [each for each in tried_twice if statuses(site, each)[0] == "pending"]
        if len(tried_twice) == len(hanging) and not stuck:  # a busy machine has missed every chance
            site.rows(ATTEMPT_AGAIN, hanging[0])
        if stuck:
            assert forum.report(forum.ask(texts.MISSING_MODULE))["status"] == "done"
        return stuck and statuses(site, stuck[0])[0] == "pending"

    eventually(is_overtaken, seconds=240)


def retry(site, forum, *questions):
    for question in questions:
        forum.api(f"questions/{question}/triage/retry/", {})
    eventually(lambda: set(statuses(site, *questions)) == {"done"})


def test_more_poisoned_posts_than_processes_fail_visibly_and_hold_up_no_other(site, forum, stream):
    def found_by(word):
        return {each["thread"]["id"] for each in forum.api(f"search/?q={word}&limit=50")["results"]}

    workers = forum.service("The worker").children()
    with stream:
        with site.poisoned(*KINDS):
            raising, crashing = forum.ask(poisoned("throw")), forum.ask(poisoned("crash"))
            forum.call(
                "POST", f"questions/{raising}/answers/", site.tokens["bob"], json={"body": "poison-crash"}
            )
            hanging = [forum.ask(poisoned("hang")) for _ in range(len(workers) + 1)]
            assert_overtaken(site, forum, *hanging)
            questions = [raising, crashing, *hanging]
            eventually(lambda: set(statuses(site, *questions)) == {"failed"})

        assert forum.report(crashing)["status"] == "failed"
        assert "The diagnosis failed" in forum.get(f"/questions/{crashing}/")[1]
        eventually(lambda: found_by("marmalade") >= set(questions))  # indexed just after it fails
        retry(site, forum, *questions)
    assert stream.refused == 0
    assert forum.service("The worker").children() == workers


def test_a_post_that_kills_the_workers_own_process_runs_out_of_attempts(site, forum, stream):
    def has_failed():
        site.rows(
            "UPDATE triage_report SET due_at = now() WHERE attempts > 0 AND status = 'pending' RETURNING 1"
        )
        return statuses(site, question) == ["failed"]

    with stream:
        with site.poisoned("worker"):
            question = forum.ask(failing_with("poison-worker"))
            eventually(has_failed, seconds=180)
        assert site.rows(STATE, question) == [("failed", MOST_ATTEMPTS)]
        retry(site, forum, question)


def test_an_import_with_poison_in_it_ends_and_holds_up_no_other_post(site, forum, stream):
    threads = [{"id": kind, "title": kind, "body": poisoned(kind)} for kind in [*KINDS, "none"]]
    threads[0]["answers"] = [{"id": "answer", "body": "It is poison-crash."}]
    (forum.folder / "threads.jsonl").write_text("\n".join(map(json.dumps, threads)))

    def imported():
        ids = dict(site.rows("SELECT title, id FROM forum_question WHERE source <> ''"))
        return len(ids) == len(threads) and ids

    with stream, ThreadPoolExecutor() as background:
        with site.poisoned(*KINDS):
            command = background.submit(forum.run, "import", "threads.jsonl")
            ids = eventually(imported)
            assert_overtaken(site, forum, ids["hang"])
            assert command.result(120).returncode == 0, command.result().stderr
            eventually(lambda: statuses(site, *(ids[kind] for kind in KINDS)) == ["failed"] * 4)

        assert "Triage has failed on" in command.result().stdout
        assert statuses(site, ids["none"]) == ["done"]
        retry(site, forum, *ids.values())


def test_an_upgrade_that_fails_on_old_posts_redoes_the_rest_and_holds_up_no_new_one(site, forum, stream):
    questions = {kind: forum.ask(poisoned(kind)) for kind in ["none", *KINDS]}
    assert {forum.report(each)["status"] for each in questions.values()} == {"done"}
    outdate = """
        UPDATE triage_report SET engine_version = '0'
        WHERE post_id IN (SELECT id FROM forum_post WHERE question_id = ANY(%s)) RETURNING 1
    """

    with stream:
        with site.poisoned(*KINDS):
            site.rows(outdate, list(questions.values()))
            assert_overtaken(site, forum, questions["hang"])
            # The oldest is redone last, and looks done before its turn too.
            eventually(lambda: not site.rows("SELECT FROM triage_report WHERE engine_version = '0'"))
            eventually(lambda: statuses(site, *questions.values()) == ["done", *["failed"] * 3])

        assert forum.report(questions["hang"])["error"]["type"] == "RuntimeError"
        retry(site, forum, *questions.values())


def test_a_poisoned_paste_fails_alone(site, forum, stream):
    def to_api(body):
        reply = forum.call("POST", "triage/", json={"body": body})
        return reply.status, reply.data.decode()

    def to_paste_box(body):
        return Browser().submit(forum, "/", body=body)

    def assert_refused(api, page):
        assert [(status, "could not be diagnosed" in text) for status, text in (api, page)] == [
            (500, True)
        ] * 2
        assert "My marmalade model" in page[1], "what was pasted is given back"

    def is_answered_during_a_hang():
        with site.poisoned("hang"), ThreadPoolExecutor() as callers:
            replies = [callers.submit(send, poisoned("hang")) for send in (to_api, to_paste_box)]
            stuck = site.victim("hang")
            assert to_api(texts.SHAPE_ERROR)[0] == 200
            was_stuck = is_alive(stuck)
            assert_refused(*(reply.result() for reply in replies))
        assert not is_alive(stuck)
        return was_stuck

    with stream:
        for kind in ("throw", "crash"):
            with site.poisoned(kind):
                assert_refused(to_api(poisoned(kind)), to_paste_box(poisoned(kind)))
        eventually(is_answered_during_a_hang)
    assert stream.refused == 0
