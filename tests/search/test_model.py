import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests import texts
from tests.html import Document
from tests.sandbox import MODEL
from triage.models import IndexEntry
from triage.refreshing import refresh_for
from triage.reports import examine_draft
from triage.similar.download import fetch_model, fetch_model_once, model_notice

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(settings, tmp_path):
    settings.MODEL_FOLDER = tmp_path / "model"
    return settings.MODEL_FOLDER


def close_to(body):
    return [match.question for match in examine_draft(body=body).findings.search.close_matches()]


def test_without_a_model_errors_and_words_still_match_and_vectors_come_later(folder, ask, work):
    by_error, by_words = ask(), ask("It stops after one epoch.", title="DataLoader workers hang on exit")
    work()
    assert close_to(texts.shape_error(got=1)) == [by_error]
    assert close_to("Why do my DataLoader workers hang on exit?") == [by_words]
    assert close_to("Which licence do the weights have?") == []
    assert not IndexEntry.objects.exclude(vector=None).exists()

    shutil.copytree(MODEL, folder)
    refresh_for(10)

    assert not IndexEntry.objects.filter(vector=None).exists()
    assert not IndexEntry.objects.filter(is_compared=False).exists()


def test_only_an_admin_is_told_that_the_model_is_missing(folder, admin, moderator, signed_in):
    assert "There is no embedding model" in Document(signed_in(admin).get("/")).words
    assert "embedding" not in Document(signed_in(moderator).get("/")).words

    shutil.copytree(MODEL, folder)

    assert "embedding" not in Document(signed_in(admin).get("/")).words


def test_a_broken_model_is_named_and_does_not_stop_triage(folder, ask, work):
    shutil.copytree(MODEL, folder)
    (folder / "onnx/model_quantized.onnx").write_text("not a network")
    question = ask()
    work()

    assert "model_quantized.onnx cannot be run" in model_notice()
    assert close_to(texts.SHAPE_ERROR) == [question]


def test_a_model_that_was_turned_off_is_not_missed(settings):
    settings.MODEL_FOLDER = None

    assert fetch_model(seconds=1) is None


class Refusing(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.send_error(403)


def test_a_failed_download_says_what_to_do_and_delays_no_later_start(folder, settings, monkeypatch):
    settings.MODEL_IS_DOWNLOADED = True
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as hub:
        hub.requests = 0
        threading.Thread(target=hub.serve_forever).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        first, after_first = fetch_model_once(seconds=60), hub.requests
        second = fetch_model_once(seconds=60)
        hub.shutdown()

    assert "could not be downloaded" in first
    assert "UNSTUCK_MODEL" in first
    assert "There is no embedding model" in second
    assert hub.requests == after_first > 0
