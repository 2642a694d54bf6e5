"""A private forum, from outside: every route there is, with real ids and every method."""

import itertools
import re

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, path, resolve
from django.utils.regex_helper import normalize

from forum import tasks
from forum.actions.accounts import make_setup_key
from forum.actions.editing import edit_post
from forum.actions.inviting import make_invitation
from forum.actions.posting import post_answer
from forum.actions.tokens import issue_token
from forum.errands import run_errands
from forum.importers.export import export_threads
from forum.models import Question, Tag, User
from tests.html import Document
from tests.roles.scene import set_scene
from tests.signing_in.steps import who
from tests.webhooks.receivers import Receiver
from triage.models import Report
from unstuck.web.feeds.crawling import SECTION_SIZE
from unstuck.webhooks import tasks as webhook_tasks
from unstuck.webhooks.actions import add_webhook
from unstuck.webhooks.routing import route
from unstuck.webhooks.sending import send_due

PLANTED = "quokka"
METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
# Written out again, so that opening a route takes a second decision.
OPEN = re.compile(
    r"/robots\.txt|/(invitations|setup|unsubscribe)/[^/]+/|/accounts/("
    r"(login|logout|inactive|signup|confirm-email)/|login/(code|cancelled)/|signup/provider/"
    r"|password/reset/.*|(github|oidc)/(login|callback)/)"
)

urlpatterns = [
    path("later/", lambda request: HttpResponse(PLANTED)),
    path("api/v1/later/", lambda request: HttpResponse(PLANTED)),
    *get_resolver().url_patterns,
]


@pytest.fixture(autouse=True)
def private(configure, db):
    configure(PRIVATE="on")


@pytest.fixture
def scene(settings, tmp_path, asker, helper, work):
    """The word is in every title, post, tag, name and profile."""
    settings.MEDIA_ROOT = tmp_path
    scene = set_scene(author=asker, helper=helper, work=work)
    body = f"{scene.upload.markdown}\n\nRuntimeError: no {PLANTED}"
    edit_post(editor=asker, post=scene.question.opening, title=f"A {PLANTED}", body=body)
    edit_post(editor=helper, post=scene.answer, body=f"Feed the {PLANTED}.")
    Question.objects.update(title=f"A {PLANTED}")
    Tag.objects.filter(name="cluster").update(name=PLANTED)  # `hpc` is its synonym
    User.objects.update(display_name=PLANTED, about=PLANTED)
    User.objects.filter(pk=helper.pk).update(username=f"{PLANTED}-keeper")
    work()
    return scene


def patterns(inside=None, start=""):
    for each in get_resolver().url_patterns if inside is None else inside:
        regex = start + each.pattern.regex.pattern.removeprefix("^")
        yield from patterns(each.url_patterns, regex) if isinstance(each, URLResolver) else [regex]


def addresses(scene):
    """A new kind of parameter fails here until it is given a real value."""
    s = scene
    values = {
        "question_id": [s.question.pk, s.merged.pk],
        "post_id": [s.answer.pk],
        "answer_id": [s.answer.pk],
        "comment_id": [s.comment.pk],
        "duplicate_id": [s.merged.pk],
        "target_id": [s.other.pk],
        "fingerprint": [Report.objects.get(post=s.question.opening).fingerprint],
        "decision": ["merge"],
        "upload_name": [s.upload.name],
        "event_id": [s.hiding.pk],
        "token_id": [s.token.pk],
        "webhook_id": [s.webhook.pk],
        "delivery_id": [s.delivery.pk],
        "invitation_id": [make_invitation(actor=None, note=PLANTED)[0].pk],
        "connection_id": [1],
        "cause_id": [s.taught.cause_id],
        "username": ["asker"],
        "tag_name": ["hpc"],
        "name": [s.upload.name],
        "slug": ["old-title"],
        "number": [scene.question.pk // SECTION_SIZE],
        "provider_id": ["github", "oidc"],
        "uidb36": ["1"],
        "key": [make_invitation(actor=None, note=PLANTED)[1]],
    }
    for regex in patterns():
        form, names = normalize(regex)[0]
        for chosen in itertools.product(*(values[name] for name in names)):
            address = "/" + form % dict(zip(names, chosen, strict=True))
            if re.match(regex, address[1:]):
                yield address
            else:
                assert "provider_id" in names, f"{address} does not fit {regex}"


def everything_in(reply):
    return f"{reply.headers} {reply.cookies} {reply.getvalue()}".lower()


def is_refusal(reply, address):
    if address.startswith("/api/v1"):
        is_told = (
            reply.request["REQUEST_METHOD"] == "HEAD" or reply.json()["error"]["code"] == "unauthenticated"
        )
        return reply.status_code == 401 and reply["WWW-Authenticate"] == "Bearer" and is_told
    return reply.status_code == 403 or reply.get("Location") == f"/accounts/login/?next={address}"


@pytest.mark.slow
@pytest.mark.parametrize("headers", [{}, {"X-Requested-With": "fetch", "Authorization": "Bearer a-guess"}])
def test_no_route_tells_a_visitor_anything(scene, headers):
    visitor, walked, wrong = Client(headers=headers), list(addresses(scene)), []

    for address, method in itertools.product(walked, METHODS):
        visitor.cookies.clear()
        reply = visitor.generic(method, address, "{}", "application/json")
        if PLANTED in everything_in(reply) or reply.status_code >= 500:
            wrong.append(f"{method} {address} leaks or crashes")
        elif not OPEN.fullmatch(address) and not is_refusal(reply, address):
            wrong.append(f"{method} {address} is open")
        elif "private" not in reply["Cache-Control"]:
            wrong.append(f"{method} {address} may be kept by a proxy")

    assert not wrong, "\n".join(wrong)
    assert {resolve(address).route for address in walked} >= {"sitemap.xml", "api/v1/triage/"}


@pytest.mark.slow
def test_a_member_finds_the_word_at_those_addresses_and_no_proxy_may_keep_it(scene, signed_in, admin, api):
    browser, program = signed_in(admin), api(admin, ["read", "moderate"])
    User.objects.filter(pk=admin.pk).update(display_name="")  # or every header would have it

    replies = {
        address: (program if address.startswith("/api/v1") else browser).get(address)
        for address in addresses(scene)
        if not address.startswith("/api/v1") or address.endswith("/")
    }

    showing = {address for address, reply in replies.items() if PLANTED in everything_in(reply)}
    sitemap = f"/sitemap-{scene.question.pk // SECTION_SIZE}.xml"
    assert showing >= {"/questions/", "/tags/hpc/", "/users/asker/", "/feeds/questions/", sitemap}
    assert showing >= {f"/questions/{scene.merged.pk}/", f"/api/v1/questions/{scene.question.pk}/"}
    assert [address for address, reply in replies.items() if "private" not in reply["Cache-Control"]] == []


@pytest.mark.slow
@pytest.mark.urls(__name__)
def test_no_route_tells_a_session_that_owes_a_second_factor_anything(scene, configure, signed_in, admin):
    configure(MFA="everyone")
    browser = signed_in(admin)
    User.objects.filter(pk=admin.pk).update(display_name="")  # or every header would have it

    showing = [address for address in addresses(scene) if PLANTED in everything_in(browser.get(address))]

    assert (showing, who(browser)) == ([], "admin")


@pytest.mark.parametrize("query", ["page=2", "similar=1"])
def test_a_threads_other_pages_are_closed_too(client, question, query):
    assert client.get(f"{question.get_absolute_url()}?{query}").url.startswith("/accounts/login/?next=")


def test_what_exists_and_what_does_not_get_the_same_reply(client, question):
    for address in (f"/questions/{question.pk}/", "/questions/0/", "/users/asker", "/users/nobody", "/what"):
        assert client.get(address).url == f"/accounts/login/?next={address}"


@pytest.mark.urls(__name__)
@pytest.mark.parametrize("address", ["/later/", "/api/v1/later/"])
def test_a_route_that_is_added_later_is_closed(client, signed_in, asker, address):
    assert PLANTED not in client.get(address, headers={"Authorization": "Bearer a-guess"}).text
    assert signed_in(asker).get(address).text == PLANTED


def test_crawlers_are_told_to_keep_out(client):
    assert client.get("/robots.txt").text == "User-agent: *\nDisallow: /\n"
    assert client.get("/accounts/login/")["X-Robots-Tag"] == "noindex"


def test_the_sign_in_page_links_to_nothing_that_is_closed(client):
    page = Document(client.get("/accounts/login/"))

    links = {attributes["href"].partition("?")[0] for tag, attributes in page.elements if tag == "a"}
    assert links <= {"#main", "/", "/accounts/login/", "/accounts/password/reset/"}
    assert "ask a moderator for an invitation" in page.words


def test_the_first_admin_can_still_be_made(client):
    fields = {"username": "first", "email": "first@example.org", "password1": "a long enough phrase"}

    page = client.post(f"/setup/{make_setup_key()}/", fields, follow=True)

    assert "You are this forum's admin." in Document(page).words


def test_the_api_says_why_it_wants_a_token_and_takes_one(api, asker):
    refusal = api().post("/api/v1/triage/", {"body": "KeyError: 1"})

    assert refusal.status_code == 401
    assert "forum is private" in refusal.json()["error"]["message"]
    assert api(asker).post("/api/v1/triage/", {"body": "KeyError: 1"}).status_code == 200


@pytest.mark.parametrize(("scope", "status"), [("read", 200), ("write", 302)])
def test_a_feed_takes_a_token_that_can_read_and_a_page_takes_none(question, asker, scope, status):
    reader = Client(headers={"Authorization": f"Bearer {issue_token(owner=asker, scopes=[scope])}"})

    assert reader.get("/feeds/questions/").status_code == status
    assert reader.get("/questions/").status_code == 302


def test_an_answer_sent_after_the_session_ended_is_handed_back(client, question):
    page = client.post(f"/questions/{question.pk}/-/answer/", {"body": "An hour of typing"})

    assert page.status_code == 403
    assert "An hour of typing" in page.text
    assert question.title not in page.text


def test_mail_webhooks_export_and_unsubscribing_go_on(client, settings, question, helper, admin, mailoutbox):
    settings.WEBHOOK_ALLOW = ["127.0.0.1"]
    with Receiver() as receiver:
        webhook = add_webhook(actor=admin, url=receiver.url, events=["question.answered"])
        post_answer(author=helper, question=question, body=f"Feed the {PLANTED}.")
        run_errands(webhook_tasks.deliver, route)
        send_due(webhook.pk)
    tasks.notify()
    tasks.send_mail()

    assert PLANTED in receiver.received[0].body.decode()
    assert PLANTED in mailoutbox[0].body
    assert PLANTED in str(list(export_threads()))
    page = client.post(mailoutbox[0].extra_headers["List-Unsubscribe"].strip("<>"))
    assert "You are unsubscribed" in page.text
    assert question.title not in page.text
