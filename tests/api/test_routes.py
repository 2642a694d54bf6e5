import json

import pytest

from forum import limits
from forum.models import Post, Question
from tests import texts

REPORT_FIELDS = {
    "error",
    "errors",
    "fingerprint",
    "frameworks",
    "environment",
    "causes",
    "missing",
    "similar",
}


def test_a_question_is_asked_answered_and_solved(api, asker, helper, work):
    asked = api(asker).post(
        "/api/v1/questions/", {"title": "Why?", "body": texts.SHAPE_ERROR, "tags": ["cnn"]}
    )
    url = f"/api/v1/questions/{asked.json()['id']}/"
    answered = api(helper).post(f"{url}answers/", {"body": "Resize it."})
    accepted = api(asker).post(f"/api/v1/answers/{answered.json()['id']}/accept/")
    work()

    assert (asked.status_code, answered.status_code, accepted.status_code) == (201, 201, 200)
    question = api().get(url).json()
    assert question["url"] == f"http://testserver/questions/{question['id']}/why/"
    assert (question["title"], question["body"], question["tags"]) == (
        "Why?",
        texts.SHAPE_ERROR,
        ["cnn", "torch"],
    )
    assert (question["solved"], question["merged_into"], question["author"]) == (True, None, "asker")
    assert 'class="block traceback"' in question["body_html"]
    assert [(each["body"], each["accepted"]) for each in question["answers"]] == [("Resize it.", True)]


def test_a_questions_triage_has_the_same_fields_pending_and_done(api, question, work):
    url = f"/api/v1/questions/{question.pk}/triage/"
    pending = api().get(url).json()
    work()
    done = api().get(url).json()

    assert (pending["status"], done["status"]) == ("pending", "done")
    assert set(pending) == set(done) >= REPORT_FIELDS
    assert done["error"]["frames"][-2] == {
        "file": "/srv/app/train.py",
        "line": 41,
        "function": "forward",
        "code": "x = self.fc(x)",
        "package": None,
    }
    assert done["similar"] == [], "a thread is not similar to itself"


def test_triage_needs_no_account_and_stores_nothing(api, ask, solve, work):
    solved, _ = solve(ask()), ask()
    work()

    def similar(**options):
        return api().post("/api/v1/triage/", {"body": texts.shape_error(got=3), **options}).json()["similar"]

    assert (len(similar()), len(similar(limit=1))) == (2, 1)
    [match] = similar(solved=True)
    assert (match["id"], match["solved"], match["source_id"], match["strength"]) == (
        solved.pk,
        True,
        None,
        "strong",
    )
    assert match["url"].endswith(solved.get_absolute_url())
    assert "Same error" in match["reasons"]
    assert Question.objects.count() == 2


@pytest.mark.parametrize("given", [{}, {"title": None, "body": None}, {"title": "Just words"}])
def test_triage_of_no_error_is_an_empty_report(api, given):
    report = api().post("/api/v1/triage/", given).json()

    assert (report["error"], report["fingerprint"], report["causes"]) == (None, None, [])


@pytest.mark.parametrize("route", ["triage", "questions"])
def test_nuls_and_lone_surrogates_are_mended(api, asker, work, route):
    body = json.dumps({"title": "a\0\ud800", "body": "ValueError: b\0c\udfff d"})

    reply = api(asker).post(f"/api/v1/{route}/", body, content_type="application/json")
    work()

    assert reply.status_code in (200, 201)
    assert "b\ufffdc\ufffd d" in reply.text


@pytest.mark.parametrize(
    ("route", "body", "status", "field"),
    [
        ("questions/", {"body": "b"}, 400, "title"),
        ("questions/", {"title": " ", "body": "b"}, 400, "title"),
        ("questions/", {"title": "t", "body": 5}, 400, "body"),
        ("questions/", {"title": "t", "body": "x" * (limits.BODY + 1)}, 400, "body"),
        ("questions/", {"title": "t", "body": "b", "tags": "one"}, 400, "tags"),
        ("questions/", {"title": "t", "body": "b", "tags": [{}]}, 400, "tags"),
        ("questions/", {"title": "t", "body": "b", "tags": ["a b\ud800"]}, 400, "tags"),
        ("triage/", {"limit": 51}, 400, "limit"),
        ("triage/", [], 400, None),
        ("triage/", "{broken", 400, None),
        ("triage/", "[" * 100_000, 400, None),
        ("triage/", " " * 17_000_000, 413, None),
        ("questions/1/", {}, 405, None),
        ("questions/0/answers/", {"body": "b"}, 404, None),
        ("answers/0/accept/", {}, 404, None),
        ("nowhere/", {}, 404, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_every_failure_has_one_shape(api, asker, route, body, status, field):
    text = body if isinstance(body, str) else json.dumps(body)

    reply = api(asker).post(f"/api/v1/{route}", text, content_type="application/json")

    assert reply.status_code == status
    error = reply.json()["error"]
    assert set(error) == {"code", "message", "fields"}
    assert list(error["fields"]) == ([field] if field else [])
    assert not Post.objects.exists()


def test_a_route_works_without_its_last_slash(api):
    assert api().post("/api/v1/triage", {"body": "KeyError: 1"}).json()["error"]["type"] == "KeyError"
