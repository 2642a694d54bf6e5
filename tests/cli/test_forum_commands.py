"""`unstuck login`, `logout`, `ask` and `search`."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests import texts
from tests.cli.listener import MATCH, Listener
from tests.cli.terminals import Terminal
from tests.forums import UNSTUCK, Forum, free_port
from unstuck.cli.credentials import clean_url, login_path
from unstuck.home import SetupError


def test_login_checks_and_stores_the_token_privately_and_logout_forgets_it(call, listener):
    status, _, said = call("login", f"{listener.url}/", given="the-token\n")

    assert (status, login_path().stat().st_mode & 0o777) == (0, 0o600)
    assert "as ada" in said
    call("search", "nccl")
    assert [each.headers["Authorization"] for each in listener.requests] == ["Bearer the-token"] * 2
    call("logout")
    assert "No forum is configured. Run `unstuck login" in call("search", "nccl")[2]


def test_a_typed_token_is_not_shown(listener):
    with Terminal([*UNSTUCK, "login", listener.url]) as terminal:
        terminal.expect("Token (not shown): ")
        terminal.type("the-token\n")

        assert terminal.finish() == 0
        assert "the-token" not in terminal.seen
        assert "the-token" in login_path().read_text()


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((401, {"error": {"message": "It \x1b[2Jexpired."}}), "It expired."),
        ((200, "a page"), "not answer like"),
        ((502, "a page"), "answered 502"),
    ],
)
def test_a_token_that_is_not_confirmed_is_not_stored(call, listener, reply, words):
    listener.replies["me/"] = reply

    status, _, said = call("login", listener.url, given="the-token")

    assert status == 1
    assert words in said
    assert not login_path().exists()


@pytest.mark.parametrize(
    ("url", "token"), [("ftp://127.0.0.1", "t"), ("http://a:b@127.0.0.1", "t"), ("URL", ""), ("URL", "a b")]
)
def test_a_bad_address_or_token_is_refused_before_anything_is_sent(call, listener, url, token):
    assert call("login", url.replace("URL", listener.url), given=token)[0] == 1
    assert not listener.requests


def test_a_token_follows_no_redirect_and_goes_to_no_other_forum(call, listener, monkeypatch):
    call("login", listener.url, given="the-token")
    with Listener() as other:
        listener.replies["search/"] = (302, f"{other.url}/api/v1/search/")
        assert f"redirects to {other.url}" in call("search", "nccl")[2]
        assert not other.requests

        monkeypatch.setenv("UNSTUCK_FORUM", other.url)
        assert call("search", "nccl")[0] == 0
        assert "Authorization" not in other.requests[0].headers


def test_a_damaged_login_says_how_to_mend_it(call):
    login_path().parent.mkdir(parents=True)
    login_path().write_text("[]")

    assert "to replace it" in call("search", "nccl")[2]


def test_search_sends_words_and_filters_and_lists_threads(call, forum):
    _, output, _ = call(
        "search", "nccl", "--solved", "--tag", "a", "hangs", "--tag", "b", "--version", "torch>=2"
    )

    wanted = {"q": "nccl hangs", "solved": True, "tag": "a b", "version": "torch>=2"}
    assert forum.requests[0].data.items() >= wanted.items()
    assert output.splitlines() == [
        MATCH["title"],
        f"  {MATCH['url']}",
        "  solved · same error · tag:torch",
        "  Answer: Flatten it first.",
    ]


def test_search_takes_a_piped_error_without_what_is_private_and_prints_json(call, forum):
    _, output, _ = call("search", "--json", given=texts.shape_error(folder="/home/ada"))

    assert forum.requests[0].data["q"] == texts.shape_error(folder="/home/USER")
    assert json.loads(output) == forum.replies["search/"][1]


def test_a_script_can_tell_a_search_that_finds_nothing_from_one_that_fails(call, forum):
    forum.replies["search/"] = (200, {"results": []})
    assert call("search", "nccl")[0] == 1

    forum.replies["search/"] = (500, {})
    assert call("search", "nccl")[0] == 2


def test_search_says_when_older_threads_were_passed_over(call, forum):
    assert "passed over" not in call("search", "nccl")[2]

    forum.replies["search/"] = (200, forum.replies["search/"][1] | {"truncated": True})

    assert "older ones were passed over" in call("search", "nccl")[2]


def test_a_forums_text_cannot_steer_the_terminal(call, forum):
    nasty = "a\x1b]52;c;eA==\x07\x1b[2J\x9b1m\r\u202e\ud800b"
    thread = MATCH | {"title": nasty, "url": nasty, "reasons": [nasty], "answer_opening": nasty}
    forum.replies["search/"] = (
        200,
        {"results": [{"thread": thread, "tags": [nasty], "line": {"text": nasty + "c"}}]},
    )

    output = call("search", "nccl")[1]

    assert output.replace("\n", "").isprintable()
    assert output.count("a?b") == 6


def test_ask_joins_files_and_takes_a_title_from_the_first_line(call, forum):
    Path("notes.md").write_text("# It fails\n\nSince *Monday*.\n")
    Path("error.log").write_text(f"KeyError: {texts.HUGGING_FACE_TOKEN}\n")

    status, output, said = call("ask", "notes.md", "error.log", "--yes")

    body = "Since *Monday*.\n\n```\nKeyError: [redacted Hugging Face token]\n```"
    assert forum.requests[0].data == {"title": "It fails", "body": body, "tags": []}
    assert (status, output) == (0, "http://forum.test/questions/8/\n")
    assert body in said


@pytest.mark.parametrize(("arguments", "words"), [([], "empty"), (["absent.log"], "No such file")])
def test_ask_posts_nothing_without_a_text(call, forum, arguments, words):
    assert words in call("ask", "--yes", *arguments)[2]
    assert not forum.requests


def test_a_question_that_could_not_be_posted_is_kept_and_goes_later_under_the_same_key(call, forum):
    forum.replies["questions/"], working = (503, "down"), forum.replies["questions/"]
    status, _, said = call("ask", "--yes", "--tag", "torch", given=texts.SHAPE_ERROR)
    forum.replies["questions/"] = working

    assert status == 1
    assert call(*shlex.split(said.splitlines()[-1])[1:], "--yes")[0] == 0
    assert len(forum.requests) == 3
    assert len({(each.headers["Idempotency-Key"], str(each.data)) for each in forum.requests}) == 1


def test_an_unreachable_forum_or_no_terminal_loses_no_text(call, forum, monkeypatch):
    assert "--yes posts without asking" in call("ask", given="One question")[2]
    monkeypatch.setenv("UNSTUCK_FORUM", f"http://127.0.0.1:{free_port()}")
    assert "Connection refused" in call("ask", "--yes", given="Another")[2]

    assert not forum.requests
    assert {path.read_text().split("\n")[2] for path in Path("state").rglob("*.md")} == {
        "One question",
        "Another",
    }


@pytest.mark.slow
def test_a_question_is_written_and_edited_in_the_editor(forum, monkeypatch):
    monkeypatch.setenv("EDITOR", """sh -c 'read line; echo "$line" >> "$0"'""")
    with Terminal([*UNSTUCK, "ask", "--title", "It hangs"]) as terminal:
        terminal.type("Why?\n")
        terminal.expect("[N]o: ")
        terminal.type("e\nIn /home/ada\n")
        terminal.expect("[N]o: ", times=2)
        terminal.type("y\n")

        assert terminal.finish() == 0
    assert forum.requests[0].data == {"title": "It hangs", "body": "Why?\nIn /home/USER", "tags": []}


@pytest.mark.slow
def test_a_failure_is_asked_solved_and_found_again_on_a_real_forum(call, installed_programs):
    def fail(*options):
        command = [*UNSTUCK, "run", *options, "--", sys.executable, "-c", "import cv3"]
        return subprocess.run(command, capture_output=True, text=True).stderr

    with Forum() as forum:
        forum.start()
        assert "as test-bot" in call("login", forum.url, given=forum.token)[2]
        first, again = (fail("--ask", "--yes").split()[-1] for _ in range(2))
        assert first == again

        (question,) = forum.api("questions/")["results"]
        answer = forum.api(f"questions/{question['id']}/answers/", {"body": "It is called cv2."})
        forum.api(f"answers/{answer['id']}/accept/", {})
        assert sys.version.split()[0] in forum.report(question["id"])["environment"]["python"]

        assert "Answer: It is called cv2." in fail()
        assert first in call("search", "cv3", "--solved", "--type", "ModuleNotFoundError")[1]
        assert "Nothing found" in call("search", "cv3", "--open")[2]


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("localhost:8000/", "http://localhost:8000"),
        ("localhost.example.org", "https://localhost.example.org"),
        ("HTTPS://Forum.example.org/ml/api/v1/", "https://forum.example.org/ml"),
    ],
)
def test_an_address_is_https_unless_it_says_otherwise_or_is_this_machine(typed, url):
    assert clean_url(typed) == url


def test_a_token_is_not_taken_for_an_address():
    with pytest.raises(SetupError, match="looks like"):
        clean_url("unstuck_0a1b2c3d_" + "Zq7px9Lw" * 5)
