import pytest

from forum.actions.posting import post_comment

OWN = ["notifications/", "notifications/unread/", "notifications/preferences/", "following/tags/"]


@pytest.mark.parametrize("route", OWN)
def test_reading_needs_a_token_with_the_scope(api, asker, route):
    clients = api(), api(asker, scopes=["write"]), api(asker, scopes=["read"])

    assert [client.get(f"/api/v1/{route}").status_code for client in clients] == [401, 403, 200]


def test_notifications_are_listed_paged_and_marked(notify, api, question, answer, asker, helper):
    post_comment(author=helper, parent=answer, body="Also this.")
    notify()
    client = api(asker)
    first = client.get("/api/v1/notifications/?limit=1").json()
    (oldest,) = client.get(first["next"]).json()["results"]

    assert oldest | {"id": 0, "created_at": ""} == {
        "id": 0,
        "kind": "answer",
        "event": "answered",
        "sentence": "helper answered your question",
        "actor": "helper",
        "question": question.pk,
        "title": question.title,
        "post": answer.pk,
        "other": None,
        "url": f"http://testserver{answer.get_absolute_url()}",
        "created_at": "",
        "read_at": None,
    }
    assert api(helper).get("/api/v1/notifications/").json()["results"] == []
    assert client.post("/api/v1/notifications/read/", {"ids": []}).json() == {"unread": 2}
    assert client.post("/api/v1/notifications/read/", {"ids": [oldest["id"]]}).json() == {"unread": 1}
    assert client.get("/api/v1/notifications/?unread=true").json()["results"] == first["results"]
    client.post("/api/v1/notifications/read/")
    assert client.get("/api/v1/notifications/unread/").json() == {"unread": 0}


def test_a_preference_changes_only_what_is_named(api, asker):
    client = api(asker)
    client.post("/api/v1/notifications/preferences/", {"kind": "comment", "email": False})
    reply = client.post("/api/v1/notifications/preferences/", {"kind": "comment", "inbox": True}).json()

    preferences = client.get("/api/v1/notifications/preferences/").json()["results"]
    changed = [each for each in preferences if not (each["inbox"] and each["email"])]
    assert changed == [reply] == [{"kind": "comment", "inbox": True, "email": False}]


def test_threads_and_tags_are_followed_and_left(api, ask, outsider):
    question, client = ask(tags=["audio"]), api(outsider)

    for route, listing in ((f"questions/{question.pk}", "questions"), ("tags/Audio", "tags")):
        for _ in range(2):
            assert client.post(f"/api/v1/{route}/follow/").json() == {"following": True}
        assert len(client.get(f"/api/v1/following/{listing}/").json()["results"]) == 1
        assert client.delete(f"/api/v1/{route}/follow/").json() == {"following": False}
        assert client.get(f"/api/v1/following/{listing}/").json()["results"] == []


@pytest.mark.parametrize(
    ("route", "data", "status"),
    [
        ("notifications/read/", {"ids": ["x"]}, 400),
        ("notifications/read/", {"ids": [10**30]}, 400),
        ("notifications/read/", [], 400),
        ("notifications/preferences/", {"kind": "gossip"}, 400),
        ("questions/0/follow/", {}, 404),
        ("tags/none/follow/", {}, 404),
        ("tags/a%00b/follow/", {}, 404),
    ],
)
def test_bad_input_gets_a_clear_error(api, asker, route, data, status):
    reply = api(asker).post(f"/api/v1/{route}", data)

    assert (reply.status_code, bool(reply.json()["error"]["message"])) == (status, True)
