"""Addresses, against a server on loopback that pages, limits and drops as real ones do."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from forum.importers import client, discourse_site, github_site
from forum.models import Post, Question
from tests.importers.records import issue, issue_comment, thread, topic, topic_post


def reply(data=None, status=200, length=None, **headers):
    body = data if isinstance(data, bytes) else json.dumps(data).encode()
    headers = {"Content-Length": length or len(body)} | {k.replace("_", "-"): v for k, v in headers.items()}
    lines = [f"HTTP/1.0 {status} Status", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


DROPPED = b""
CUT = reply(b'[{"number"', length=500)
CUT_WITH_NO_LENGTH = b'HTTP/1.0 200 OK\r\n\r\n{"topic_list": {"to'


class Handler(BaseHTTPRequestHandler):
    """A path's replies are given in turn, and the last from then on."""

    def do_GET(self):
        self.server.requests.append(self)
        routes = self.server.routes
        replies = routes.get(self.path) or routes.get(self.path.partition("?")[0]) or [reply(status=404)]
        given = replies.pop(0) if len(replies) > 1 else replies[0]
        self.wfile.write(given(parse_qs(urlsplit(self.path).query)) if callable(given) else given)


@pytest.fixture
def serve():
    servers = []

    def serve():
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.routes, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=waits.append, time=lambda: 1_000))
    monkeypatch.setattr(client, "RETRY", client.RETRY.new(backoff_factor=0))
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "GITHUB_API_URL", "DISCOURSE_API_KEY", "DISCOURSE_URL"):
        monkeypatch.delenv(name, raising=False)
    return waits


def listing(*topics, more=None):
    return reply({"topic_list": {"topics": list(topics), "more_topics_url": more}})


def test_a_discourse_site_comes_in_through_paging_limits_and_drops(run_import, site, waits):
    posts = [topic_post(1, number) for number in range(1, 44)]
    long = topic(1, posts, accepted_answers=[{"post_number": 43}])
    long["post_stream"]["posts"] = posts[:20]
    listed = {
        "id": 1,
        "posts_count": 43,
        "last_posted_at": posts[-1]["created_at"],
        "has_accepted_answer": True,
    }

    def more_posts(query):
        return reply(
            {"post_stream": {"posts": [each for each in posts if str(each["id"]) in query["post_ids[]"]]}}
        )

    site.routes = {
        "/help/latest.json": [CUT_WITH_NO_LENGTH, listing(listed, more="/help/latest?page=1")],
        "/help/latest?page=1": [reply(b"Slow down", 429, Retry_After=30), listing(listed, {"id": 2})],
        "/help/t/1.json": [DROPPED, reply(status=502), reply(long)],
        "/help/t/1/posts.json": [reply({"extras": {"wait_seconds": 4}}, 429), CUT, more_posts],
        "/help/t/2.json": [reply(topic(2, [topic_post(2, 1)]))],
    }
    result = run_import(f"{site.url}/help/")

    assert (result.status, waits) == (0, [4, 30])
    assert "Waiting 30 seconds" in result.errors
    assert result.output.startswith("Imported 2 threads, 42 answers")
    assert Question.objects.get(source_id="1").accepted_answer.source_url == f"{site.url}/help/t/1/43"
    assert {request.headers["Accept"] for request in site.requests} == {"application/json"}

    site.requests.clear()
    assert "Threads that were here already: 2" in run_import(f"{site.url}/help/latest").output
    assert not any("/t/1" in request.path for request in site.requests)


def test_a_topic_that_fails_is_reported_and_a_failing_page_keeps_what_came_before(run_import, site):
    site.routes = {
        "/latest.json": [listing({"id": 1}, {"id": 2}, {"id": 3}, more="/latest?page=1")],
        "/latest?page=1": [DROPPED],
        "/t/1.json": [reply(status=500)],
        "/t/3.json": [reply(topic(3, [topic_post(3, 1)]))],
    }
    result = run_import(site.url)

    assert result.errors.splitlines()[:3] == [
        f"{site.url}/t/1: gave up after several tries: the site answered 500 Status",
        f"{site.url}/t/2: the site answered 404 Status",
        f"{site.url}: gave up after several tries: Connection aborted.",
    ]
    assert (result.status, Question.objects.get().source_id) == (1, "3")


def test_an_api_key_does_not_publish_restricted_categories(run_import, site, monkeypatch):
    monkeypatch.setenv("DISCOURSE_API_KEY", "key")
    assert "set DISCOURSE_URL" in run_import(site.url).errors

    monkeypatch.setenv("DISCOURSE_URL", site.url)
    site.routes = {
        "/site.json": [reply({"categories": [{"id": 3, "read_restricted": True}, {"id": 4}]})],
        "/latest.json": [listing({"id": 1, "category_id": 3}, {"id": 2, "category_id": 4})],
        "/t/2.json": [reply(topic(2, [topic_post(2, 1)]))],
    }
    assert run_import(site.url).status == 0
    assert Question.objects.get().source_id == "2"
    assert {(each.headers["Api-Key"], each.headers["Api-Username"]) for each in site.requests} == {
        ("key", "system")
    }


def test_a_repository_comes_in_through_paging_limits_and_drops(run_import, site, waits):
    issues = "/api/v3/repos/acme/trainer/issues"
    first = [issue(1, comments=2), issue(2, comments=1, pull_request={})]
    site.routes = {
        issues: [CUT, reply(first, Link=f'<{site.url}/more>; rel="next", <{site.url}/end>; rel="last"')],
        "/more": [reply({}, 403, X_RateLimit_Remaining=0, X_RateLimit_Reset=1_899), reply([issue(3)])],
        f"{issues}/1/comments": [DROPPED, reply([issue_comment(10, on=1)], Link='</rest>; rel="next"')],
        "/rest": [reply({"message": "a secondary rate limit"}, 403), reply([issue_comment(11, on=1)])],
    }
    result = run_import(f"{site.url}/acme/trainer")

    assert (result.status, waits) == (0, [60, 900])
    assert result.output.startswith("Imported 2 threads, 2 answers")
    assert "state=all" in next(each.path for each in site.requests if each.path.startswith(issues))

    site.requests.clear()
    run_import(site.url + issues)
    assert not any("comments" in request.path for request in site.requests)

    site.routes[issues] = [reply([issue(1, comments=3)])]
    site.routes["/rest"] = [reply([issue_comment(11, on=1), issue_comment(12, on=1)])]
    assert run_import(site.url + issues).output.startswith("Imported 0 threads, 1 answer")


def test_a_token_follows_no_link_or_redirect_to_another_host(run_import, serve, monkeypatch):
    site, elsewhere = serve(), serve()
    monkeypatch.setenv("GITHUB_TOKEN", "token")
    monkeypatch.setenv("GITHUB_API_URL", site.url)
    site.routes = {
        "/repos/acme/trainer/issues": [
            reply([issue(1, comments=1)], Link=f'<{elsewhere.url}/2>; rel="next"')
        ],
        "/repos/acme/trainer/issues/1/comments": [reply(status=301, Location=f"{elsewhere.url}/moved")],
    }
    elsewhere.routes = {"/2": [reply([issue(2)])], "/moved": [reply([issue_comment(10, on=1)])]}
    run_import(f"{site.url}/repos/acme/trainer")

    assert Post.objects.count() == 3
    assert [request.headers["Authorization"] for request in site.requests] == ["Bearer token"] * 2
    assert [request.headers["Authorization"] for request in elsewhere.requests] == [None] * 2


def test_a_file_is_downloaded_through_the_proxy_that_the_environment_names(run_import, site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url.replace("//", "//me:p%40ss@"))
    monkeypatch.setenv("no_proxy", "other.invalid")
    data = gzip.compress(json.dumps(thread(1)).encode())
    site.routes = {"http://files.invalid/a.jsonl.gz": [reply(data[:9], length=len(data)), reply(data)]}

    assert run_import("http://files.invalid/a.jsonl.gz").status == 0
    assert Question.objects.count() == 1
    assert site.requests[0].headers["Proxy-Authorization"] == "Basic bWU6cEBzcw=="


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (reply(b"<html>Welcome</html>"), "this is neither a Discourse site nor a GitHub repository"),
        (reply(status=403), "the site answered 403 Status. It needs a valid token or API key"),
        (reply(status=302, Location="/latest.json"), "it redirects too many times"),
        (reply(status=302, Location="file:///a"), "file:///a is not a web address"),
        (reply(status=429, Retry_After=1), "the site answered 429"),
        (reply(status=429, Retry_After=7_200), "the site asks to be left alone for 2 hours"),
    ],
)
def test_a_site_that_cannot_be_read_gets_one_clear_line(run_import, site, given, reason):
    site.routes = {"/latest.json": [given]}
    result = run_import(site.url)

    assert result.status == 1
    assert result.errors.startswith(f"{site.url}: {reason}")


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        ("https://forum.example", "https://forum.example/latest.json"),
        ("https://forum.example/c/vision/5", "https://forum.example/c/vision/5.json"),
        ("https://forum.example/t/cuda-11/72/3?u=a", "https://forum.example/t/72.json?include_raw=true"),
        ("https://forum.example/t/72/3", "https://forum.example/t/72.json?include_raw=true"),
    ],
)
def test_a_discourse_address_may_name_a_site_a_category_or_a_topic(given, asked):
    assert discourse_site.first_page(given) == asked


def test_a_github_address_is_fetched_from_the_api():
    api = "https://api.github.com/repos/acme/llama.cpp/issues"
    assert github_site.first_pages("https://github.com/acme/llama.cpp/issues/7") == [f"{api}/7"]
    assert github_site.first_pages("https://github.com/acme/llama.cpp.git")[0].startswith(f"{api}?state=all")
