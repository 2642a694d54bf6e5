"""`scripts/bench`, run small. What it reports is checked for shape, never for speed."""

import json
import os
import subprocess
import sys

import pytest

from bench.data import LONG_THREAD, LONG_THREAD_ANSWERS, TIMES
from bench.forums import Forum
from bench.processes import POSTGRESQL, WEB
from tests import texts
from tests.sandbox import CHECKOUT, new_folder
from unstuck.stack.borrowing import borrow_database

pytestmark = pytest.mark.slow

THREADS = 30
NOWHERE = "postgres:///none?host=/nowhere"


def bench(*options):
    """The caller's own forum is named, and must be left alone."""
    theirs = {"UNSTUCK_HOME": "/dev/null/home", "DATABASE_URL": NOWHERE, "REDIS_URL": "unix:///nowhere"}
    command = [sys.executable, "-m", "bench", *map(str, options)]
    return subprocess.run(command, cwd=CHECKOUT, env=os.environ | theirs, capture_output=True, text=True)


def generated(number):
    own_error = f"Zebra{'X' * number}Error: quagga{number}x has no stripes"
    return {
        "id": number,
        "title": f"Training stops in layer{number}x",
        "body": own_error if number % 2 else texts.SHAPE_ERROR,
        "tags": ["training", f"rare{number}"],
        "created": f"2024-01-{number:02}T12:00:00Z" if number % 5 else None,
        "answers": [{"body": f"Change size number {number}.", "accepted": number % 3 == 0}],
    }


@pytest.fixture(scope="module")
def folder(installed_programs):
    folder = new_folder()
    (folder / "threads.jsonl").write_text("\n".join(json.dumps(generated(n + 1)) for n in range(THREADS)))
    return folder


@pytest.fixture(scope="module")
def ended(folder):
    small = ["--requests=1", "--load=1", "--idle=1"]
    ended = bench(folder / "threads.jsonl", "--keep", folder, "--json", folder / "results.json", *small)
    assert ended.returncode == 0, ended.stderr
    return ended


@pytest.fixture(scope="module")
def results(ended, folder):
    return json.loads((folder / "results.json").read_text())


@pytest.fixture(scope="module")
def ask_tenfold(ended, folder):
    forum = Forum(folder / "tenfold", None)
    with borrow_database(forum.home, "test"), forum.connect() as database:
        yield lambda query: database.execute(query).fetchall()


def test_every_target_gets_a_verdict(ended, results):
    verdicts = [line for line in ended.stdout.splitlines() if line.endswith(("| met |", "| **missed** |"))]

    assert len(verdicts) == len(results["verdicts"]) == 10
    assert results["machine"] in ended.stdout


def test_every_kind_of_page_is_measured_at_both_sizes(results):
    first, tenfold = results["first"], results["tenfold"]

    assert (first["threads"], tenfold["threads"]) == (THREADS + 1, (THREADS + 1) * TIMES)
    assert first["costs"].keys() == tenfold["costs"].keys() > first["queries"].keys()
    assert {"Thread (visitor)", "Thread (member)", "Dashboard (admin)"} <= first["costs"].keys()
    assert first["costs"]["Thread (member)"]["web_cpu"] > 0
    assert min(first["queries"]["Thread (member)"], first["queries"]["Thread (visitor)"]) > 0
    assert first["weights"].keys() == first["queries"].keys()


def test_the_load_meets_no_error_and_all_parts_are_weighed(results):
    for survey in (results["first"], results["tenfold"]):
        assert (survey["load"]["views"], survey["load"]["errors"]) == (100, [])
        parts = survey["memory"]["idle"]["pss_by_part"]
        assert parts.keys() == {POSTGRESQL, WEB, "Worker", "Scheduler", "Redis", "Supervisor"}


def test_a_copy_has_all_of_its_originals_rows(ask_tenfold):
    counts = ask_tenfold(
        "SELECT count(DISTINCT forum_post.id), count(DISTINCT forum_revision.id),"
        " count(DISTINCT triage_report.post_id), count(DISTINCT forum_vote.id)"
        " FROM forum_question JOIN triage_indexentry ON question_id = id"
        " JOIN forum_post USING (question_id) JOIN forum_revision ON post_id = forum_post.id"
        " JOIN triage_report USING (post_id) LEFT JOIN forum_vote USING (post_id)"
        f" WHERE forum_question.source_id LIKE '{LONG_THREAD}%' GROUP BY forum_question.id"
    )

    assert counts == [counts[0]] * TIMES
    assert counts[0][:3] == (LONG_THREAD_ANSWERS + 1,) * 3


def test_copies_refer_to_their_own_posts_and_pairs_go_both_ways(ask_tenfold):
    accepted = "SELECT forum_question.id = question_id FROM forum_question"
    accepted += " JOIN forum_post ON forum_post.id = accepted_answer_id WHERE merged_root_id IS NULL"
    accepted += " AND forum_question.id NOT IN (SELECT coalesce(merged_root_id, 0) FROM forum_question)"
    pairs = set(ask_tenfold("SELECT question_id, other_id FROM triage_resemblance"))

    assert set(ask_tenfold(accepted)) == {(True,)}
    assert pairs
    assert pairs == {(other, one) for one, other in pairs}


def test_what_is_common_grows_tenfold_and_what_is_rare_gives_way_to_new_values(ask_tenfold):
    def holders(values):
        query = f"SELECT count(*) FROM forum_question, {values} AS held WHERE held.question_id = id"
        query += " AND source <> '' AND source_id {} '%~%' GROUP BY value ORDER BY 1"
        return ([count for [count] in ask_tenfold(query.format(side))] for side in ("NOT LIKE", "LIKE"))

    for values in (
        "(SELECT question_id, unnest(terms) AS value FROM triage_indexentry)",
        "(SELECT question_id, tag_id AS value FROM forum_taglink)",
        "(SELECT question_id, fingerprint AS value FROM triage_indexentry)",
    ):
        originals, copies = holders(values)
        assert len(copies) > 2 * len(originals), values
        assert copies[-1] > TIMES / 2 * originals[-1], values


def test_copies_differ_in_title_date_and_vector(ask_tenfold):
    [counts] = ask_tenfold(
        "SELECT count(DISTINCT title), count(DISTINCT created_at), count(DISTINCT vector)"
        " FROM forum_question JOIN triage_indexentry ON question_id = id WHERE source_id ~ '^1(~|$)'"
    )

    assert min(counts) > TIMES / 2


def test_a_kept_forum_refuses_a_second_file(ended, folder):
    again = bench(folder / "threads.jsonl", "--keep", folder)

    assert again.returncode == 1
    assert "has been filled already" in again.stderr
