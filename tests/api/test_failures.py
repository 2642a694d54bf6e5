import http.client
import json
import signal

import pytest
from django.db import OperationalError

from tests.forums import Forum, eventually
from tests.racing import at_once, elsewhere

JSON = {"Content-Type": "application/json"}


def code_of(reply):
    assert reply["Content-Type"] == "application/json"
    assert list(reply.json()) == ["error"]
    assert list(reply.json()["error"]) == ["code", "message", "fields"]
    return reply.status_code, reply.json()["error"]["code"]


@pytest.mark.parametrize("accept", ["*/*", "text/markdown"])
@pytest.mark.parametrize(
    ("method", "route", "body", "options", "expected"),
    [
        ("GET", "/api/v1/nothing/", "", {}, (404, "not_found")),
        ("POST", "/api/v2/triage/", "{}", {}, (404, "not_found")),
        ("GET", f"/api/v1/questions/{10**30}/triage/", "", {}, (404, "not_found")),
        ("PUT", "/api/v1/triage/", "{}", {}, (405, "method_not_allowed")),
        ("OPTIONS", "/api/v1/triage/", "", {}, (405, "method_not_allowed")),
        ("POST", "/api/v1/triage/?format=xml", "{}", {}, (406, "not_acceptable")),
        ("POST", "/api/v1/triage/", "{}", {"HTTP_ACCEPT": "text/html"}, (406, "not_acceptable")),
        ("POST", "/api/v1/triage/", "{", {}, (400, "invalid")),
        ("POST", "/api/v1/triage/", "[]", {}, (400, "invalid")),
        ("POST", "/api/v1/triage/", "null", {}, (400, "invalid")),
        ("POST", "/api/v1/triage/", b"\xff", {}, (400, "invalid")),
        ("POST", "/api/v1/triage/", "[" * 5000, {}, (400, "invalid")),
        (
            "POST",
            "/api/v1/triage/",
            "{",
            {"CONTENT_TYPE": "application/json; charset=zlib"},
            (400, "invalid"),
        ),
        ("POST", f"/api/v1/triage/?{'a&' * 2000}", "{}", {}, (400, "invalid")),
        ("POST", "/api/v1/triage/", "{}", {"HTTP_HOST": "other.example"}, (400, "invalid")),
        ("POST", "/api/v1/triage/", "a", {"CONTENT_TYPE": "text/plain"}, (415, "unsupported_media_type")),
        ("POST", "/api/v1/triage/", "{}", {"HTTP_AUTHORIZATION": "Bearer x"}, (401, "unauthenticated")),
        ("POST", "/api/v1/triage/", " " * 20_000, {}, (413, "too_large")),
    ],
    ids=lambda value: str(value)[:24],
)
def test_every_failure_has_one_shape(client, db, settings, accept, method, route, body, options, expected):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000

    reply = client.generic(method, route, body, "application/json", **{"HTTP_ACCEPT": accept} | options)

    assert code_of(reply) == expected


@pytest.mark.parametrize("body", ["[]", "null", "3"])
def test_a_body_that_is_wrong_as_a_whole_blames_no_field(client, db, body):
    error = client.post("/api/v1/triage/", body, "application/json").json()["error"]

    assert error["fields"] == {}
    assert error["message"]
    assert "non_field" not in error["message"]


def test_a_refusal_can_quote_half_of_a_surrogate_pair(api, answer, outsider):
    reply = api(outsider).post(
        f"/api/v1/posts/{answer.pk}/flags/", r'{"kind": "\ud800"}', content_type="application/json"
    )

    assert reply.status_code == 400
    assert "not a valid choice" in reply.json()["error"]["fields"]["kind"][0]


@pytest.mark.parametrize(
    ("value", "refusal"),
    [("[" * 500 + "]" * 500, "nested too deeply"), (str([0] * 60_000), "more than 50,000 values")],
    ids=["deep", "long"],
)
def test_json_that_would_strain_the_validators_never_reaches_them(client, db, value, refusal):
    reply = client.post("/api/v1/triage/", f'{{"limit": {value}}}', "application/json")

    assert code_of(reply) == (400, "invalid")
    assert refusal in reply.json()["error"]["message"]


def test_a_refusal_names_the_header_or_method_to_send(client, api, asker):
    def message(reply):
        return reply.json()["error"]["message"]

    other_scheme = client.get("/api/v1/me/", HTTP_AUTHORIZATION="Token unstuck_x")
    as_a_form = client.post("/api/v1/triage/", "{}", "application/x-www-form-urlencoded")

    assert "Authorization: Bearer TOKEN" in message(other_scheme)
    assert other_scheme["WWW-Authenticate"] == "Bearer"
    assert "Content-Type: application/json" in message(as_a_form)
    assert "Content-Type: multipart/form-data" in message(api(asker).post("/api/v1/uploads/", {}))
    assert message(api(asker).put("/api/v1/answers/1/", {})).endswith("GET, HEAD, PATCH, DELETE.")


@pytest.mark.parametrize(
    ("error", "expected"), [(KeyError, (500, "server_error")), (OperationalError, (503, "unavailable"))]
)
def test_a_fault_of_the_forums_has_that_shape_too(api, monkeypatch, error, expected):
    def fail(**_):
        raise error("a private detail")

    monkeypatch.setattr("unstuck.api.triage.examine_draft", fail)
    client = api()
    client.raise_request_exception = False

    reply = client.post("/api/v1/triage/?format=markdown", {})

    assert code_of(reply) == expected
    assert "private" not in reply.text


@pytest.fixture(scope="module")
def forum(installed_programs):
    with Forum(UNSTUCK_RATE_LIMITS="on", UNSTUCK_WEB_PROCESSES="1", UNSTUCK_MODEL="off") as forum:
        yield forum.start()


def send(forum, route, body=None, headers=None):
    """A body that is an iterator goes in chunks."""
    server = http.client.HTTPConnection("127.0.0.1", forum.port, timeout=60)
    try:
        server.request("GET" if body is None else "POST", f"/api/v1/{route}", body, JSON | (headers or {}))
        reply = server.getresponse()
        assert reply.getheader("Content-Type") == "application/json"
        return reply.status, json.load(reply)
    finally:
        server.close()


@pytest.mark.slow
def test_the_real_server_reads_a_body_that_comes_in_chunks(forum):
    status, report = send(forum, "triage/", iter([b'{"body": "KeyErr', b'or: 0"}']))

    assert (status, report["error"]["type"]) == (200, "KeyError")


@pytest.mark.slow
def test_the_real_server_refuses_in_the_same_shape(forum):
    megabyte = b" " * 2**20
    replies = [
        send(forum, "triage/", megabyte * 20),
        send(forum, "triage/", iter([megabyte] * 20)),
        send(forum, "triage/", b"no size\r\n", {"Transfer-Encoding": "chunked"}),
        send(forum, f"search/?q={'a' * 10_000}"),
        send(forum, "changes/", headers={"Cookie": "a" * 10_000}),
    ]

    assert [(status, body["error"]["code"]) for status, body in replies] == [
        *[(413, "too_large")] * 2,
        (400, "invalid"),
        (414, "too_large"),
        (431, "too_large"),
    ]


@pytest.mark.slow
def test_waiting_and_limits_work_while_redis_is_frozen_and_leave_threads_for_pages(forum):
    token = {"Authorization": f"Bearer {forum.token}"}
    cursor = send(forum, "changes/?cursor=now")[1]["cursor"]
    redis = forum.service("Redis")
    redis.suspend()
    try:
        route = f"changes/?cursor={cursor}&wait=30"
        waiters = [elsewhere(send, forum, route, None, headers) for headers in [token, {}] * 8]
        eventually(lambda: sum(waiter.done() for waiter in waiters) == 10, seconds=10)
        assert forum.get("/questions/")[0] == 200
        forum.ask("KeyError: 0")
        assert sorted(waiter.result(10)[0] for waiter in waiters) == [200] * 6 + [429] * 10
        assert 429 in [status for status, _ in at_once([lambda: send(forum, "search/?q=a")] * 60)]
    finally:
        redis.resume()


@pytest.mark.slow
def test_the_real_server_answers_503_when_the_database_stops_under_a_waiting_request(forum):
    waiters = [elsewhere(send, forum, "changes/?cursor=now&kind=merged&wait=30") for _ in range(4)]
    eventually(lambda: any(waiter.done() for waiter in waiters))  # refused, so the other three are waiting

    forum.service("PostgreSQL").send_signal(signal.SIGINT)

    codes = sorted(waiter.result(20)[1]["error"]["code"] for waiter in waiters)
    assert codes == ["throttled", *["unavailable"] * 3]
