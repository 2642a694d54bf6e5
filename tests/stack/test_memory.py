"""What keeps an idle forum small. How small is the benchmark's to say."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from gunicorn.workers.gthread import ThreadWorker

from tests import texts
from tests.forums import eventually
from tests.sandbox import new_folder
from unstuck import resting
from unstuck.cli.parts import THRIFT
from unstuck.stack.supervisor import is_alive

FORKING = """
import os, django, psutil
django.setup()
from triage.similar.embedding import require_model
from unstuck.preloading import load_before_forking, load_templates

load_templates()
load_before_forking()
assert psutil.Process().num_threads() == 1
assert not psutil.Process().net_connections("all") and not psutil.Process().children()
model = require_model()
wanted = model.embed("CUDA out of memory").tolist()
if not os.fork():
    os._exit(require_model() is not model or model.embed("CUDA out of memory").tolist() != wanted)
assert os.wait()[1] == 0
"""


@pytest.mark.slow
def test_the_model_is_loaded_fit_for_forking_and_sends_no_telemetry(installed_programs):
    """With telemetry, onnxruntime starts a thread and writes a device id into the account's cache."""
    account = new_folder()
    settings = {"DJANGO_SETTINGS_MODULE": "unstuck.settings", "HOME": str(account), **THRIFT}
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}

    ended = subprocess.run([sys.executable, "-c", FORKING], env=environment | settings, capture_output=True)

    assert (ended.returncode, ended.stderr) == (0, b"")
    assert not list(account.iterdir())


def test_a_web_process_that_was_busy_is_replaced_once_it_is_quiet_and_has_no_caller(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(resting, "time", clock)
    monkeypatch.setattr(ThreadWorker, "wait_for_and_dispatch_events", lambda self, timeout: None)
    worker = object.__new__(resting.RestingWorker)
    worker.alive, worker.nr, now = True, 0, 0
    few, many = resting.QUIET_REQUESTS, resting.QUIET_REQUESTS + 1

    for requests, callers, lives in [
        (few, 0, True),
        (0, 0, True),
        (many, 0, True),
        (0, 1, True),
        (few, 0, False),
    ]:
        now += resting.LOOK_SECONDS
        worker.nr, worker.nr_conns = worker.nr + requests, callers
        worker.wait_for_and_dispatch_events(1)
        assert worker.alive == lives


@pytest.mark.slow
def test_a_quiet_forum_swaps_its_web_process_and_its_children_without_a_word(forum):
    forum.environment["UNSTUCK_WEB_PROCESSES"] = "1"
    question = forum.start().ask(texts.SHAPE_ERROR)
    used = forum.service("The web server").children(recursive=True)

    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(forum.get, [f"/questions/{question}/"] * 4 * resting.QUIET_REQUESTS)
        assert {status for status, _ in replies} == {200}

    eventually(lambda: not any(map(is_alive, used)), seconds=180)
    assert forum.get(f"/questions/{question}/")[0] == 200
    assert forum.report(forum.ask(texts.MISSING_MODULE))["status"] == "done"
    assert "gunicorn" not in forum.output
