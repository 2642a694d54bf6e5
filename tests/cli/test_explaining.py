"""What `unstuck run` says, looks up and posts after a failure."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests import texts
from tests.cli.terminals import Terminal
from tests.forums import UNSTUCK
from unstuck.cli.privacy import Scrubber
from unstuck.cli.run.failure import Failure
from unstuck.cli.run.process import Outcome

FAILING = [
    sys.executable,
    "-Sc",
    "import os; print('out'); raise OSError('no access for ' + os.environ['WHO'])",
]


def failure_of(*outputs, killer=None):
    status = 128 + killer if killer else 1
    return Failure.of(
        Outcome(["true"], status, killer, False, [each.encode() for each in outputs], 2**30), Scrubber()
    )


def test_a_failure_is_explained_on_standard_error_with_close_threads_and_nothing_private_is_sent(
    forum, monkeypatch
):
    monkeypatch.setenv("DB_PASSWORD", "hunter2hunter2")
    monkeypatch.setenv(
        "WHO", f"hunter2hunter2 in /home/ada/run with {texts.HUGGING_FACE_TOKEN} or s3cr3t-arg"
    )

    done = subprocess.run(
        [*UNSTUCK, "run", "--", *FAILING, "--api-key", "s3cr3t-arg"], capture_output=True, text=True
    )

    assert (done.returncode, done.stdout) == (1, "out\n")
    assert f"Python {sys.version.split()[0]}" in done.stderr
    assert "Linear layer gets 512 features" in done.stderr
    assert "Far off" not in done.stderr
    (lookup,) = forum.requests
    assert (lookup.path, lookup.data["solved"]) == ("triage/", True)
    assert "OSError: no access for [redacted] in /home/USER/run" in lookup.data["title"]
    for private in ("hunter2", "/ada", texts.HUGGING_FACE_TOKEN, "s3cr3t"):
        assert private not in str(lookup.data)


def test_ask_posts_what_it_showed_after_a_yes_and_not_for_keys_pressed_before(forum, monkeypatch):
    monkeypatch.setenv("WHO", "me")
    with Terminal([*UNSTUCK, "run", "--ask", "--tag", "ci", "--", *FAILING]) as terminal:
        terminal.type("n\n")
        terminal.expect("[N]o: ")
        assert not forum.sent_to("questions/")
        terminal.type("y\n")

        assert terminal.finish() == 1
    (posted,) = forum.sent_to("questions/")
    assert posted.data["body"] in terminal.seen.replace("\r\n", "\n")
    assert (posted.data["title"], posted.data["tags"]) == ("OSError: no access for me", ["ci"])
    assert posted.headers["Idempotency-Key"]
    assert "Posted: http://forum.test/questions/8/" in terminal.seen


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "paths"),
    [(["--offline"], []), (["--ask"], ["triage/"]), (["--ask", "--yes"], ["triage/", "questions/"])],
)
def test_without_a_terminal_only_yes_posts_and_offline_sends_nothing(forum, options, paths):
    done = subprocess.run(
        [*UNSTUCK, "run", *options, "--", "sh", "-c", "kill -SEGV $$"], input=b"y\n", capture_output=True
    )

    assert done.returncode == 139
    assert b"faulthandler" in done.stderr
    assert [request.path for request in forum.requests] == paths


@pytest.mark.slow
def test_a_silent_forum_costs_a_line_and_a_few_seconds(forum):
    forum.replies["triage/"] = "silence"

    done = subprocess.run(
        [*UNSTUCK, "run", "--", "sh", "-c", "echo 'KeyError: 1'; exit 7"], capture_output=True, timeout=30
    )

    assert done.returncode == 7
    assert done.stderr.endswith(b"did not answer within 3 seconds.\n")


def test_a_command_died_of_its_last_error_not_of_one_that_it_survived():
    log = f"{texts.MISSING_MODULE}\n" + "step done\n" * 100 + texts.SHAPE_ERROR

    failure = failure_of("", log)

    assert failure.diagnose().causes[0].id == "torch-linear-input-size"
    assert "cv2" not in failure.question()
    assert texts.SHAPE_ERROR in failure.question()


@pytest.mark.parametrize(
    "report",
    ["errors.ChildFailedError: t.py FAILED", "subprocess.CalledProcessError: Command 't' returned 1."],
)
def test_a_launchers_report_is_not_the_error(report):
    log = f'{texts.SHAPE_ERROR}\nTraceback (most recent call last):\n  File "l.py", line 1, in go\n{report}'

    assert failure_of("", log).error.type == "RuntimeError"


def test_a_report_on_standard_output_is_found():
    assert failure_of(texts.SHAPE_ERROR, "a warning").error.type == "RuntimeError"


@pytest.mark.parametrize(
    ("killer", "cause"),
    [
        (signal.SIGKILL, "killed-for-memory"),
        (signal.SIGSEGV, "native-crash"),
        (signal.SIGBUS, "bus-error"),
        (signal.SIGILL, "illegal-cpu-instruction"),
        (signal.SIGABRT, "native-crash"),
    ],
)
def test_a_death_with_no_traceback_gets_its_cause(killer, cause):
    survived = f"{texts.MISSING_MODULE}\n" + "step done\n" * 10

    assert failure_of("", survived, killer=killer).diagnose().causes[0].id == cause


def test_a_progress_bar_is_posted_in_its_last_state():
    question = failure_of("", f"\r\x1b[32m 1%|\x1b[0m\r 2%|\r\x1b[K 3%|\r\n{texts.SHAPE_ERROR}").question()

    assert "```\n 3%|\nTraceback" in question


@pytest.mark.slow
def test_the_error_is_found_after_far_more_output_than_is_remembered():
    Path("log").write_text("epoch 1 loss 0.5\n" * 200_000 + texts.SHAPE_ERROR)

    done = subprocess.run([*UNSTUCK, "run", "--", "sh", "-c", "cat log; exit 1"], capture_output=True)

    assert b"expects 256 features" in done.stderr


@pytest.mark.parametrize(("killer", "kind"), [(signal.SIGKILL, None), (signal.SIGSEGV, "RuntimeError")])
def test_a_traceback_just_before_explains_a_crash_but_not_a_kill(killer, kind):
    assert failure_of("", texts.SHAPE_ERROR, killer=killer).error.type == kind
