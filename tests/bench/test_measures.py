import gzip
import sys
from threading import Thread

import psycopg
import pytest
from django.db import connection

from bench.costs import Cost, Times
from bench.load import Load
from bench.options import read_options
from bench.pages import Kind
from bench.queries import Relay
from bench.survey import Survey
from bench.targets import judge
from bench.visitors import Reply, Request, Who
from bench.weight import Scales
from tests.sandbox import new_folder

THREAD = Kind("Thread", Who.VISITOR, [Request("/")], has_budget=True, share=1)
SEARCH = Kind("Search", Who.VISITOR, [Request("/search/")], has_budget=False, share=0)


def taking(milliseconds, *, web=1, database=1):
    return Cost(Times(milliseconds, milliseconds, milliseconds), web, database)


@pytest.mark.parametrize(("database", "is_met"), [(4.9, True), (5, False)])
def test_the_databases_time_counts_towards_a_pages_budget(database, is_met):
    costs = {str(THREAD): taking(1, web=15, database=database), str(SEARCH): taking(1, web=90)}

    [verdict] = judge(Survey(1, costs), None, [THREAD, SEARCH])

    assert verdict.is_met == is_met


def test_slowing_is_judged_by_the_kind_that_slows_most():
    first = Survey(1, {str(THREAD): taking(10), str(SEARCH): taking(40)})
    tenfold = Survey(10, {str(THREAD): taking(11), str(SEARCH): taking(84)})

    _, verdict = judge(first, tenfold, [THREAD, SEARCH])

    assert (verdict.measured, verdict.is_met) == ("2.10×: Search (visitor)", False)


@pytest.mark.parametrize(
    ("errors", "p95", "most", "is_met"),
    [([], 50, 150, True), (["/ answered 500."], 50, 150, False), ([], 9000, 150, False), ([], 50, 90, False)],
)
def test_a_forum_that_fails_or_falls_behind_misses_the_load(errors, p95, most, is_met):
    [verdict] = judge(Survey(1, load=Load(3000, errors, Times(10, p95, p95), most)), None, [])

    assert verdict.is_met == is_met


def test_a_first_view_counts_each_asset_once_however_it_is_reached():
    files = {
        "/": '<link rel="stylesheet" href="/static/a.css"><script type="module" src="/static/js/a.js">'
        '</script><link rel="alternate" href="/feed/"><img alt="" src="/static/icon.svg"><a href="/other/">',
        "/static/a.css": 'b { background: url("icon.svg") } i { background: url("data:image/png,x") }',
        "/static/js/a.js": 'import { b } from "./b.js"; import "./c.js"; import("./later.js");',
        "/static/js/b.js": 'import { a } from "./a.js"; // taken from the page',
        "/static/js/c.js": "",
        "/static/js/later.js": "",
        "/static/icon.svg": "<svg/>",
    }
    packed = {path: gzip.compress(text.encode()) for path, text in files.items()}

    class Site:
        def fetch(self, request):
            return Reply(200, 0, packed[request.path], [("Content-Encoding", "gzip")])

    assert Scales().weigh(THREAD, Site(), count=1).heaviest == sum(map(len, packed.values())) / 1000


def test_the_relay_counts_plain_and_prepared_statements(db):
    server, folder = connection.connection.info, new_folder()
    with Relay(f"{folder}/.s.PGSQL.{server.port}", host=server.host, port=server.port) as relay:
        Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        with psycopg.connect(server.dsn, host=str(folder), autocommit=True) as database:
            database.execute("SELECT 1")
            assert database.execute("SELECT length(%s)", ["Q" * 100_000]).fetchone() == (100_000,)
            assert list(relay.counts.values()) == [2]
        relay.shutdown()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ([], "name a file to import"),
        (["missing.jsonl"], "there is no missing.jsonl"),
        (["--keep=kept", "--only=time,colour"], "'colour' is none of"),
        (["--keep=kept", "--requests=0"], "a whole number from 1"),
        (["--database=postgres:///one"], "give both databases"),
        (["--database=postgres:///one", "--tenfold-database=postgres:///one"], "must differ"),
    ],
)
def test_wrong_options_are_refused_before_anything_starts(options, complaint, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["bench", *options])

    with pytest.raises(SystemExit):
        read_options()

    assert complaint in capsys.readouterr().err
