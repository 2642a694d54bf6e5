"""What every reply tells a browser, and what no request's headers can do."""

import pytest
from django.test import Client
from django.urls import reverse

from forum.actions.uploading import add_upload
from forum.markup.posts import render_post
from forum.models import Event
from tests import texts
from tests.html import Document
from tests.images import saved


def policy_of(reply):
    directives = (each.split() for each in reply["Content-Security-Policy"].split(";"))
    return {name: sources for name, *sources in directives}


def test_every_kind_of_reply_has_a_strict_policy_and_stays_out_of_shared_caches(signed_in, asker, question):
    client, image = signed_in(asker), add_upload(uploader=asker, content=saved()).get_absolute_url()
    paths = [
        "/",
        "/questions",
        "/nowhere/",
        "/editor/preview/",
        "/moderation/log/",
        "/feeds/questions/",
        image,
    ]
    replies = [client.get(path) for path in (*paths, question.get_absolute_url(), "/api/v1/me/", "/healthz")]
    replies += [
        client.get("/", headers={"Host": "other.example"}),
        Client(enforce_csrf_checks=True).post("/"),
    ]

    assert {reply.status_code for reply in replies} == {200, 301, 400, 401, 403, 404, 405}
    for reply in replies:
        policy = policy_of(reply)
        assert (
            policy.pop("default-src") == policy.pop("frame-ancestors") == policy.pop("base-uri") == ["'none'"]
        )
        assert policy.pop("img-src") == ["'self'", "data:"]
        assert policy == {
            name: ["'self'"] for name in ("script-src", "style-src", "connect-src", "form-action")
        }
        assert (reply["Referrer-Policy"], reply["X-Content-Type-Options"]) == ("same-origin", "nosniff")
        assert "camera=()" in reply["Permissions-Policy"]
        assert {"private", "no-store"} & set(reply["Cache-Control"].split(", "))


def test_a_static_file_has_the_policy_and_may_be_cached(client, db):
    [icon] = [each["href"] for _, each in Document(client.get("/")).elements if each.get("rel") == "icon"]
    reply = client.get(icon)

    assert policy_of(reply)["default-src"] == ["'none'"]
    assert "public" in reply["Cache-Control"]


@pytest.mark.parametrize(
    ("markdown", "loaded", "words"),
    [
        ("![a plot](/uploads/a.png)", ["/uploads/a.png"], ""),
        ("![](http://127.0.0.1:8000/uploads/a.png)", ["http://127.0.0.1:8000/uploads/a.png"], ""),
        ("![](https://a.cdn.example/a.png)", ["https://a.cdn.example/a.png"], ""),
        ("![](http://a.cdn.example/a.png)", [], "Image on a.cdn.example"),
        ("![a <b> plot](https://spy.example/a.png)", [], "Image on spy.example: a <b> plot"),
        ('<img src="https://spy.example/a.png">', [], "Image on spy.example"),
        ("![][1]\n\n[1]: https://spy.example/a.png", [], "Image on spy.example"),
        ("[![](https://spy.example/a.png)](https://spy.example/b.png)", [], "Image on spy.example"),
        ("![](//spy.example/a.png)", [], "Image on another site"),
        ("![](/\\spy.example/a.png)", [], "Image on another site"),
        ("![](https://a.cdn.example@spy.example/a.png)", [], "Image on another site"),
    ],
)
def test_an_image_on_another_site_is_a_link_unless_its_host_is_allowed(settings, markdown, loaded, words):
    settings.IMAGE_HOSTS = ["*.cdn.example"]
    post = Document(render_post(markdown))

    assert [each["src"] for tag, each in post.elements if tag == "img"] == loaded
    assert (post.words, [tag for tag, _ in post.elements].count("a")) == (words, 0 if loaded else 1)


def test_the_policy_admits_the_allowed_image_hosts(client, db, settings):
    settings.IMAGE_HOSTS = ["*.cdn.example"]

    assert policy_of(client.get("/healthz"))["img-src"] == ["'self'", "data:", "https://*.cdn.example"]


@pytest.mark.parametrize(
    "parameter",
    [
        "charset=zlib",
        'CHARSET = "utf-16"',
        "charset=idna",
        "charset=undefined",
        "a*=nonsense''b",
        "a*0=b; a*=c",
    ],
)
def test_no_header_chooses_how_a_request_is_decoded(client, db, parameter):
    def send(path, body, media_type):
        headers = {"CONTENT_TYPE": f"{media_type}; {parameter}", "HTTP_ACCEPT": f"*/*; {parameter}"}
        return client.generic("POST" if body else "GET", f"{path}?limit=1&%ff", body, **headers)

    assert send("/questions/", b"", "text/plain").status_code == 200
    assert (
        "KeyError: é"
        in send("/editor/preview/", b"body=KeyError:+%C3%A9", "application/x-www-form-urlencoded").text
    )
    assert (
        send("/api/v1/triage/", '{"body": "KeyError: é"}'.encode(), "application/json").json()["error"][
            "message"
        ]
        == "é"
    )


@pytest.mark.parametrize(
    "parameter", ["filename*=zlib''a", "filename*=nonsense''a", "filename*0=a; filename*=b"]
)
@pytest.mark.parametrize("path", ["/editor/file/", "/api/v1/uploads/"])
def test_a_file_with_an_unreadable_name_is_refused(api, asker, path, parameter):
    body = f"--b\r\nContent-Disposition: form-data; name=other; {parameter}\r\n\r\ntext\r\n--b--\r\n"

    assert api(asker).generic("POST", path, body, "multipart/form-data; boundary=b").status_code == 400


def test_a_page_that_only_takes_a_form_says_so(client, db):
    reply = client.get("/editor/preview/")

    assert (reply.status_code, reply["Allow"]) == (405, "POST")
    assert "Go back" in Document(reply).words


@pytest.mark.parametrize(
    "way",
    [
        "https://evil.test/",
        "//evil.test/",
        "/\\evil.test/",
        "/\t/evil.test/",
        "javascript:evil()",
        "http:evil.test",
    ],
)
def test_no_way_back_leads_to_another_site(signed_in, moderator, question, ask, way):
    client, ways = signed_in(moderator), {"next": way, "back": way}
    credentials = {"login": "asker", "password": texts.PASSWORD}
    newcomer = {"username": "new", "email": "new@example.org", "password1": texts.PASSWORD}
    pair = {"questions": [ask(title="Again").pk], "target": question.pk}
    voted = Client().post(f"/posts/{question.opening.pk}/vote/", headers={"Referer": way})
    replies = [
        Client().post("/accounts/login/", credentials | ways),
        Client().post(voted["Location"], credentials),
        Client().post("/accounts/signup/", newcomer | ways),
        client.post(reverse("decide_duplicates", args=["reject"]), pair | ways),
        client.post(reverse("bulk_retag"), pair | ways | {"add": "cuda"}),
        client.post(reverse("undo_event", args=[Event.objects.latest("pk").pk]), ways),
        client.post("/accounts/logout/", ways),
    ]

    assert [reply["Location"] for reply in replies if "evil" in reply["Location"]] == []
