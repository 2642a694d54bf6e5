"""Two homes, each with a web server, a worker and a scheduler, on one PostgreSQL and one Redis."""

import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

import pytest

from tests import images, texts
from tests.faults.browsers import Browser
from tests.faults.relay import Relay
from tests.faults.sites import down
from tests.faults.stream import failing_with
from tests.forums import Forum, direct, eventually
from tests.sandbox import new_folder
from unstuck.home import Home
from unstuck.stack import postgres, redis
from unstuck.stack.supervisor import supervise

pytestmark = pytest.mark.slow

KEYS_DIFFER = "different secret keys"
ATTEMPTS = """
SELECT attempts, due_at < now() FROM triage_report JOIN forum_post ON id = post_id WHERE question_id = %s
"""
ANNOUNCED = "SELECT count(*) FROM forum_event WHERE question_id = %s AND kind = 'triaged'"


@pytest.fixture(scope="module")
def servers(installed_programs):
    home = Home(new_folder())
    with supervise(home) as supervisor:
        postgres.start(home, supervisor)
        redis.start(home, supervisor)
        yield home


@pytest.fixture(scope="module")
def network(servers):
    with Relay(servers.redis_socket) as relay:
        yield relay


@pytest.fixture(scope="module")
def pair(site, servers, network):
    """They share what docs/scaling.md says that they must, and nothing else."""
    shared = site.environment | {
        "DATABASE_URL": f"postgresql://unstuck@{quote(str(servers.postgres_sockets), safe='')}/unstuck",
        "REDIS_URL": f"redis://127.0.0.1:{network.port}/0",
        "UNSTUCK_SECRET_KEY": "one key for every part of this forum, long enough for any check on it",
        "UNSTUCK_MODEL": "off",
        "UNSTUCK_WEB_PROCESSES": "1",
        "UNSTUCK_WORKER_PROCESSES": "1",
    }
    uploads = new_folder()
    with Forum(**shared) as east, Forum(**shared) as west:
        for forum in (east, west):
            forum.environment["UNSTUCK_URL"] = east.url
            forum.home.create()
            forum.home.uploads.symlink_to(uploads)
            forum.start()
        site.populate(east, database=servers)
        west.token = east.token
        yield east, west


@contextmanager
def another_web_server(forum, **settings):
    """From the same home, with other settings."""
    other = Forum(**forum.environment | settings)
    command = [*other.command, "web", "--port", str(other.port)]
    with (
        (other.folder / "output").open("w") as output,
        subprocess.Popen(command, env=other.environment, stdout=output, stderr=output) as server,
    ):
        try:
            eventually(lambda: other.get("/questions/")[0] == 200)
            yield other
        finally:
            server.terminate()


def test_each_post_is_analysed_once_and_each_mail_and_webhook_sent_once(site, pair):
    with site.stream(*pair) as stream:
        with ThreadPoolExecutor(4) as askers:
            burst = list(askers.map(lambda forum: forum.ask(texts.SHAPE_ERROR), pair * 10))
        stream.flow_on()
    assert {pair[0].report(question)["status"] for question in burst} == {"done"}

    assert stream.refused == 0
    assert set(stream.copies_sent()) == {1}
    assert {site.rows(ANNOUNCED, question)[0] for question in burst} == {(1,)}


def test_a_post_that_one_worker_is_slow_with_is_not_taken_by_the_other(site, pair):
    with site.poisoned("hold"):
        with site.without_refreshing():
            question = pair[0].ask(failing_with("poison-hold"))
            site.victim("hold")
        eventually(lambda: site.rows(ATTEMPTS, question) == [(1, True)])
        # Once this is redone, the other worker has looked at every post that is due.
        other = pair[0].ask(texts.SHAPE_ERROR)
        pair[0].report(other)
        site.rows("UPDATE forum_post SET html_version = '' WHERE question_id = %s RETURNING 1", other)
        eventually(lambda: site.rows("SELECT FROM forum_post WHERE html_version = ''") == [])
    assert pair[0].report(question)["status"] == "done"
    assert site.rows(ATTEMPTS, question)[0][0] == 1


def test_one_half_goes_on_when_the_other_dies_in_the_middle_of_a_task(site, pair):
    with ExitStack() as outage:
        with site.poisoned("hold"):
            question = pair[0].ask(failing_with("poison-hold"))
            worker = site.victim("hold").parent()
            lost, left = pair if pair[0].service("The worker") == worker else reversed(pair)
            outage.enter_context(down(lost, "The worker", "The scheduler", "The web server"))
        with site.stream(left) as stream:
            stream.recover()
        assert left.report(question)["status"] == "done"
    assert stream.refused == 0
    eventually(lambda: lost.get("/questions/")[0] == 200)


def test_workers_whose_connections_to_redis_fell_silent_connect_again(site, pair, network):
    with site.stream(*pair) as stream:
        stream.recover()
        workers = [forum.service("The worker") for forum in pair]
        network.forget_connections()
        stream.flow_on()
        stream.recover()
    assert stream.refused == 0
    assert [forum.service("The worker") for forum in pair] == workers


def test_a_session_and_a_form_from_one_server_are_good_on_the_other(pair):
    east, west = pair
    browser = Browser()

    browser.submit(east, "/accounts/login/", to=west, login="ada", password=texts.PASSWORD)
    status, page = browser.submit(
        west, "/questions/ask/", to=east, title="From two servers", body="It fails."
    )

    assert status == 200
    assert "From two servers" in page
    assert "From two servers" in west.get("/questions/")[1]


def test_a_token_is_made_and_revoked_for_both_at_once(pair):
    east, west = pair
    token = east.run("token", "visitor").stdout.strip()
    assert [forum.call("GET", "me/", token).status for forum in pair] == [200, 200]

    assert west.run("token", "visitor", "--revoke").returncode == 0

    assert [forum.call("GET", "me/", token).status for forum in pair] == [401, 401]


def test_a_request_sent_to_both_with_one_key_is_carried_out_once(site, pair):
    def ask(forum):
        asked = {"title": "Sent twice", "body": "It fails."}
        return forum.call("POST", "questions/", forum.token, headers={"Idempotency-Key": "k"}, json=asked)

    with ThreadPoolExecutor(4) as callers:
        replies = list(callers.map(ask, pair * 2))

    assert [reply.status for reply in replies] == [201] * 4
    assert site.rows("SELECT id FROM forum_question WHERE title = 'Sent twice'") == [
        (replies[0].json()["id"],)
    ]
    assert sum("Idempotent-Replayed" in reply.headers for reply in replies) == 3


def test_a_vote_sent_to_both_counts_once(site, pair):
    path = f"questions/{pair[0].ask(texts.SHAPE_ERROR)}/"

    def vote(forum):
        return forum.call("POST", f"{path}vote/", site.tokens["bob"], json={"value": 1}).status

    with ThreadPoolExecutor(4) as callers:
        assert set(callers.map(vote, pair * 4)) == {200}

    assert [forum.api(path)["score"] for forum in pair] == [1, 1]


def test_a_request_waiting_at_either_hears_when_triage_ends(site, pair):
    with ThreadPoolExecutor() as callers:
        with site.poisoned("hold"):
            question = pair[0].ask(failing_with("poison-hold"))
            site.victim("hold")
            replies = [callers.submit(forum.api, f"questions/{question}/triage/?wait=30") for forum in pair]
            assert not wait(replies, timeout=1).done

        assert [reply.result()["status"] for reply in replies] == ["done", "done"]


def test_a_cause_taught_at_one_is_given_by_both_until_it_is_retired(site, pair):
    def causes():
        return [[cause["id"] for cause in forum.api("triage/", {"body": body})["causes"]] for forum in pair]

    east, west = pair
    body = failing_with("the quota of the shared scratch volume marmalade is used up")
    question = east.ask(body)
    east.report(question)
    assert causes() == [[], []]
    answer = west.call(
        "POST", f"questions/{question}/answers/", site.tokens["bob"], json={"body": "Clear it."}
    )
    east.api(f"answers/{answer.json()['id']}/accept/", {})

    taught = east.api(f"answers/{answer.json()['id']}/teach/", {})["id"]
    assert causes() == [[taught], [taught]]

    west.api(f"taught-causes/{taught}/retire/", {})
    assert causes() == [[], []]


def test_an_image_sent_to_one_is_served_by_the_other_only_from_a_shared_folder(pair):
    east, west = pair
    image = east.call("POST", "uploads/", east.token, fields={"image": ("a.png", images.saved())}).json()
    east.ask(image["markdown"])
    path = f"/uploads/{image['name']}"
    with direct.open(west.url + path, timeout=60) as reply:
        assert reply.headers["Content-Type"].startswith("image/")

    aside = west.home.uploads.rename(west.home.path / "aside")
    try:
        assert west.get(path)[0] == 404
    finally:
        aside.rename(west.home.uploads)
    assert "must share that folder" in west.output


def test_a_rate_limit_is_used_up_at_both(pair):
    def taken_before_a_refusal(forum):
        return next(count for count in range(1000) if forum.call("POST", "triage/", json={}).status == 429)

    with (
        another_web_server(pair[0], UNSTUCK_RATE_LIMITS="on") as east,
        another_web_server(pair[1], UNSTUCK_RATE_LIMITS="on") as west,
    ):
        first, second = taken_before_a_refusal(east), taken_before_a_refusal(west)

    assert second < first / 2


def test_a_server_with_another_secret_key_says_so(pair):
    assert not any(KEYS_DIFFER in forum.output for forum in pair)

    with another_web_server(pair[1], UNSTUCK_SECRET_KEY="") as stranger:
        assert KEYS_DIFFER in stranger.output
        assert "UNSTUCK_SECRET_KEY" in stranger.output
