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


def poisoned(kind):
    return f"My marmalade model has poison-{kind} in it.\n\n{texts.SHAPE_ERROR}"


def statuses(site, *questions):
    return [status for question in questions for status, _ in site.rows(STATE, question)]


def is_overtaken(site, forum, question):
    """Whether a new post is done while the engine hangs on this one, in its long second attempt."""
    eventually(lambda: site.rows(STATE, question)[0][1] == 2, seconds=120)
    assert forum.report(forum.ask(texts.MISSING_MODULE), seconds=60)["status"] == "done"
    return statuses(site, question)[0] == "pending"


def retry(site, forum, *questions):
    for question in questions:
        forum.api(f"questions/{question}/triage/retry/", {})
    eventually(lambda: set(statuses(site, *questions)) == {"done"}, seconds=60)


def test_more_poisoned_posts_than_processes_fail_visibly_and_hold_up_no_other(site, forum, stream):
    workers = forum.service("The worker").children()
    with stream:
        with site.poisoned(*KINDS):
            raising, crashing = forum.ask(poisoned("throw")), forum.ask(poisoned("crash"))
            forum.call(
                "POST", f"questions/{raising}/answers/", site.tokens["bob"], json={"body": "poison-crash"}
            )
            hanging = [forum.ask(poisoned("hang")) for _ in range(len(workers) + 1)]

            def second_attempts():
                return [each for each in hanging if site.rows(STATE, each) == [("pending", 2)]]

            assert eventually(lambda: is_overtaken(site, forum, eventually(second_attempts, 60)[0]))
            questions = [raising, crashing, *hanging]
            eventually(lambda: set(statuses(site, *questions)) == {"failed"}, seconds=120)

        assert forum.report(crashing)["status"] == "failed"
        assert "The diagnosis failed" in forum.get(f"/questions/{crashing}/")[1]
        found = forum.api("search/?q=marmalade&limit=50")["results"]
        assert {each["thread"]["id"] for each in found} >= set(questions)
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
            ids = eventually(imported, seconds=120)
            assert is_overtaken(site, forum, ids["hang"])
            assert command.result(120).returncode == 0, command.result().stderr

        assert statuses(site, *(ids[kind] for kind in KINDS)) == ["failed"] * 4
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
            assert is_overtaken(site, forum, questions["hang"])
            eventually(lambda: statuses(site, *questions.values()) == ["done", *["failed"] * 3], seconds=120)

        assert site.rows("SELECT FROM triage_report WHERE engine_version = '0'") == []
        assert forum.report(questions["hang"])["error"]["type"] == "RuntimeError"
        retry(site, forum, *questions.values())


def test_a_poisoned_paste_fails_alone(site, forum, stream):
    def to_api(body):
        reply = forum.call("POST", "triage/", json={"body": body})
        return reply.status, reply.data.decode()

    def to_paste_box(body):
        return Browser().submit(forum, "/", body=body)

    servers = forum.service("The web server").children()
    with stream, site.poisoned(*KINDS), ThreadPoolExecutor(6) as callers:
        replies = [callers.submit(send, poisoned(kind)) for kind in KINDS for send in (to_api, to_paste_box)]
        stuck = site.victim("hang")
        assert {to_api(texts.SHAPE_ERROR)[0], to_paste_box(texts.SHAPE_ERROR)[0]} == {200}
        assert is_alive(stuck)

        for status, text in (reply.result() for reply in replies):
            assert (status, "could not be diagnosed" in text) == (500, True)
        assert "My marmalade model" in replies[1].result()[1], "what was pasted is given back"
        assert not is_alive(stuck)
    assert stream.refused == 0
    assert forum.service("The web server").children() == servers
