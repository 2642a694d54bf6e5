from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from forum import limits
from forum.actions.editing import edit_post
from forum.actions.posting import post_comment
from tests.order.database import fresh
from unstuck.api import editing

API = "/api/v1"


@pytest.fixture(params=["question", "answer", "comment"])
def url(request, question, answer, asker):
    comment = post_comment(author=asker, parent=answer, body="Thanks")
    return f"{API}/{request.param}s/{locals()[request.param].pk}/"


@pytest.fixture
def editor(api, moderator):
    return api(moderator, ["read", "write", "moderate"])


def test_an_edit_needs_the_latest_etag_or_none(editor, url):
    etag = editor.get(url)["ETag"]

    first = editor.patch(url, {"body": "First", "summary": "Shorter"}, HTTP_IF_MATCH=etag)
    late = editor.patch(url, {"body": "Second"}, HTTP_IF_MATCH=etag)

    assert (etag, first["ETag"], first.json()["revision"]) == ('"1"', '"2"', 2)
    assert (late.status_code, late.json()["error"]["code"]) == (412, "precondition_failed")
    assert editor.delete(url, HTTP_IF_MATCH=etag).status_code == 412
    assert editor.patch(url, {"body": "Third"}).json()["body"] == "Third"
    history = editor.get(f"{url}revisions/?limit=2").json()["results"]
    assert [(each["number"], each["body"], each["summary"]) for each in history] == [
        (3, "Third", ""),
        (2, "First", "Shorter"),
    ]
    assert editor.delete(f"{url}?reason=Rude", HTTP_IF_MATCH='"3"').status_code == 204
    assert editor.get(url).json()["deleted_reason"] == "Rude"


def test_the_etag_of_a_compressed_reply_matches(editor, question):
    url = f"{API}/questions/{question.pk}/"
    etag = editor.get(url, HTTP_ACCEPT_ENCODING="gzip")["ETag"]

    assert etag == 'W/"1"'
    assert editor.patch(url, {"body": "New"}, HTTP_IF_MATCH=etag).status_code == 200


def test_if_match_takes_lists_and_stars_and_explains_nonsense(editor, answer):
    expected = {'"7", "1"': 200, "*": 200, '"99"': 412, '"x"': 412, '"0"': 412, "3": 400, "": 400}

    statuses = {
        header: editor.patch(f"{API}/answers/{answer.pk}/", {"body": f"A {header}"}, HTTP_IF_MATCH=header)
        for header in expected
    }

    assert {header: reply.status_code for header, reply in statuses.items()} == expected


@pytest.mark.parametrize("change", [{"title": "New"}, {"tags": ["slurm"]}])
def test_a_new_title_or_tags_keep_a_body_that_changed_meanwhile(editor, question, asker, monkeypatch, change):
    def edit_after_another(**arguments):
        edit_post(editor=asker, post=question.opening, body="Theirs")
        return edit_post(**arguments)

    monkeypatch.setattr(editing, "edit_post", edit_after_another)

    reply = editor.patch(f"{API}/questions/{question.pk}/", change).json()

    assert reply.items() >= (change | {"body": "Theirs", "revision": 3}).items()
    assert "Theirs" in reply["body_html"]
    assert question.opening.revisions.get(number=3).body == "Theirs"


def test_tags_are_replaced_and_left_alone_when_not_given(editor, ask):
    url = f"{API}/questions/{ask(tags=['queue', 'slurm']).pk}/"

    assert editor.patch(url, {"body": "New"}).json()["tags"] == ["queue", "slurm"]
    assert editor.patch(url, {"tags": ["Slurm", "cluster"]}).json()["tags"] == ["slurm", "cluster"]
    assert editor.patch(url, {"tags": []}).json()["tags"] == []


def test_a_bad_edit_changes_nothing(editor, answer, asker):
    comment = post_comment(author=asker, parent=answer, body="Thanks")

    for change in (
        {},
        {"title": "T"},
        {"body": " "},
        {"body": None},
        {"body": "x" * (limits.COMMENT + 1)},
        [],
    ):
        assert editor.patch(f"{API}/comments/{comment.pk}/", change).status_code == 400, change
    assert fresh(comment).revision == 1


@pytest.mark.django_db(transaction=True)
def test_of_edits_sent_at_once_with_one_etag_one_goes_through(api, answer, helper):
    def send(client, body):
        try:
            return client.patch(
                f"{API}/answers/{answer.pk}/", {"body": body}, HTTP_IF_MATCH='"1"'
            ).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        statuses = list(pool.map(send, [api(helper) for _ in range(3)], "ABC"))

    assert sorted(statuses) == [200, 412, 412]
    assert fresh(answer).body == "ABC"[statuses.index(200)]
