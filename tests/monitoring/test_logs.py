import logging
import re

import pytest
from django.urls import URLResolver, get_resolver
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from unstuck.home import Home
from unstuck.logs import LONGEST_ENTRY, RedactingFormatter
from unstuck.monitoring import log_files
from unstuck.monitoring.request_ids import WELL_FORMED, current_id


def formatted(message, name="unstuck"):
    return RedactingFormatter().format(logging.makeLogRecord({"name": name, "msg": message}))


def routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).strip("^$")
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


@pytest.fixture
def logged():
    """The lines that the log's own file has gained."""
    with (Home.locate().logs / "unstuck.log").open() as log:
        log.read()
        yield lambda: log.read().splitlines()


def test_each_request_gets_an_id_of_its_own_which_ends_with_it(client, db):
    ids = [
        client.get(path)["X-Request-ID"] for path in ("/questions/", "/nothing", "/api/v1/me/", "/healthz")
    ]

    assert len(set(ids)) == 4
    assert all(map(WELL_FORMED.fullmatch, ids))
    assert current_id() == ""


@pytest.mark.parametrize(
    ("given", "is_kept"),
    [
        ("7f9c24e8-3b12-4fef-91e0-56a2d5a246ec", True),
        ("a" * 64, True),
        ("a" * 65, False),
        ("short", False),
        ("12345678\n", False),
        ("12345678]: forged", False),
        ("<b>12345678</b>", False),
        ("１２３４５６７８", False),
    ],
)
def test_only_a_well_formed_id_is_taken_from_the_caller(client, given, is_kept):
    assert (client.get("/static/x", headers={"X-Request-ID": given})["X-Request-ID"] == given) == is_kept


def test_a_failure_has_one_id_in_its_header_page_and_log(client, db, logged, monkeypatch):
    monkeypatch.setattr("django.middleware.csrf.CsrfViewMiddleware.process_view", lambda *arguments: 1 / 0)
    client.raise_request_exception = False

    reply = client.get("/setup/the-key/")

    request_id, lines = reply["X-Request-ID"], logged()
    assert request_id in reply.text
    assert lines[0].endswith(f"ERROR django.request [{request_id}]: Internal Server Error: /setup/…/")
    assert lines[-1] == "    ZeroDivisionError: division by zero"


def test_the_access_log_is_off_until_it_is_asked_for(client, db, logged):
    client.get("/questions/")

    assert logged() == []


def test_the_access_log_has_a_line_a_request_with_no_query_or_key(client, db, logged, caplog):
    caplog.set_level(logging.INFO, "unstuck.access")

    reply = client.get("/unsubscribe/the-key/?next=a-secret")
    client.get("/a%0Ab%20200%1B[2J")

    first, second = logged()
    assert re.search(rf"\[{reply['X-Request-ID']}\]: 127.0.0.1 GET /unsubscribe/…/ \d+ \d+ ms$", first)
    assert " GET /a%0Ab%20200%1B%5B2J 404 " in second


def test_every_route_that_takes_a_key_has_it_masked():
    keyed = [route for route in routes(get_resolver().url_patterns) if re.search(r"[<:](key|token)>", route)]
    paths = [re.sub(r"\(\?P<.*?\)|<.*?>", "s3cret", route) for route in keyed]

    assert len(paths) >= 4
    assert [path for path in paths if "s3cret" in formatted(f"Failed: {path}")] == []


def test_mail_that_has_only_the_log_keeps_its_link():
    assert formatted("/accounts/password/reset/key/1-abc/", name="unstuck.mail").endswith("/1-abc/")


@settings(deadline=None, max_examples=50, suppress_health_check=[HealthCheck.too_slow])
@given(st.text([*map(chr, range(256)), *"\n\r\u2028\u2029\u202e\ud800"]))
def test_no_text_starts_a_line_or_steers_a_terminal(text):
    entry = formatted(f"Failed: {text}")

    assert all(line.startswith("    ") for line in entry.splitlines()[1:])
    assert re.sub("[\n\t]", "", entry).isprintable()


def test_other_scripts_stay_readable_and_controls_are_spelled_out():
    assert formatted("形状 é\x1b[2J\r!") == r"形状 é\x1b[2J\r!"


def test_an_entry_that_quotes_a_whole_post_keeps_its_start_and_its_end():
    entry = formatted("start " + "x" * 2 * LONGEST_ENTRY + " end")

    assert re.fullmatch(r"start x+\s+…\s+x+ end", entry)
    assert len(entry) < LONGEST_ENTRY + 20


def test_a_log_that_is_held_open_is_cut_and_one_older_part_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(log_files, "LARGEST_BYTES", 10)

    with (tmp_path / "postgres.log").open("ab", buffering=0) as log:
        for line in (b"the first, too long", b"the second, too long", b"short"):
            log.write(line)
            log_files.trim_logs(tmp_path)

    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "postgres.log": "short",
        "postgres.log.1": "the second, too long",
    }
