"""Limits on the pages and routes that need no account."""

from datetime import timedelta
from itertools import count

import pytest
from allauth.account import app_settings
from allauth.core.internal.ratelimit import parse_rates
from django.db.models import F
from django.test import Client
from django.utils import timezone

from forum.models import Bucket
from forum.throttling import throttle
from tests.html import Document
from tests.signing_in.steps import reset_password, sign_in, who
from unstuck.web import limits

PASTE = "KeyError: 'lost otherwise'"
DEAR = [
    ("/", {"body": PASTE}),
    ("/?example", None),
    ("/editor/preview/", {"body": PASTE}),
    ("/editor/similar/", {"body": PASTE}),
    ("/editor/file/", {"body": PASTE}),
    ("/search/", {"q": PASTE}),
    ("/search/?q=cuda", None),
    ("/questions/ask/", {"body": PASTE}),
    ("/questions/ask/", {"body": PASTE, "preview": "on"}),
    ("/feeds/questions/", None),
    ("/sitemap.xml", None),
    ("/api/v1/triage/", {}),
]
forgeries = count()


@pytest.fixture(autouse=True)
def limited(unlimited, settings, db):
    settings.RATE_LIMITS = True


@pytest.fixture(params=[0, 1], ids=["direct", "proxied"])
def send(request, settings):
    """A caller who claims a new address every time, and drops every cookie."""
    settings.PROXIES = request.param

    def send(path, fields, *, address="192.0.2.1", **headers):
        forged = f"10.0.0.{next(forgeries) % 250}"
        headers |= {"X-Forwarded-For": forged, "X-Real-IP": forged, "Forwarded": f"for={forged}"}
        if settings.PROXIES:
            headers["X-Forwarded-For"], address = f"{forged}, {address}", "127.0.0.1"
        client = Client(REMOTE_ADDR=address, headers=headers)
        return client.get(path) if fields is None else client.post(path, fields)

    return send


def use_up_the_room():
    Bucket.objects.update(empty_at=F("empty_at") + timedelta(hours=1))


@pytest.mark.slow
@pytest.mark.parametrize(("path", "fields"), DEAR)
def test_a_dear_page_has_a_limit_that_no_header_dodges_and_that_loses_no_text(send, path, fields):
    assert send(path, fields).status_code != 429
    use_up_the_room()

    refusal = send(path, fields)

    assert refusal.status_code == 429
    assert 0 < int(refusal["Retry-After"]) <= 2
    assert "Try again in" in Document(refusal).words
    assert not fields or PASTE in Document(refusal).text
    assert send(path, fields, address="192.0.2.2").status_code != 429


def test_a_script_is_told_why_and_a_member_at_the_same_address_goes_on(client, signed_in, asker):
    client.post("/editor/preview/", {"body": PASTE})
    use_up_the_room()

    refusal = client.post("/editor/preview/", {"body": PASTE}, headers={"X-Requested-With": "fetch"})

    assert (refusal.json()["error"]["code"], refusal["Retry-After"]) == ("throttled", "1")
    assert signed_in(asker).post("/editor/preview/", {"body": PASTE}).status_code == 200


def test_reading_is_not_counted(client, question):
    for path in ("/", "/questions/", question.get_absolute_url(), "/questions/ask/"):
        client.get(path)

    assert not Bucket.objects.exists()


@pytest.mark.parametrize("rate", [limits.PREVIEWS, limits.SUGGESTIONS])
def test_a_typist_who_sets_off_a_request_at_every_pause_never_meets_the_limit(rate):
    for _ in range(3):
        throttle("typist", rate)
        Bucket.objects.update(empty_at=F("empty_at") - timedelta(seconds=0.3))

        assert Bucket.objects.filter(empty_at__lte=timezone.now()).exists()


@pytest.fixture
def few_tries(settings):
    """Two an hour, for each limit that the forum has by address."""
    names = ("login", "signup", "reset_password")
    assert all("/ip" in app_settings.RATE_LIMITS[name] for name in names)
    settings.ACCOUNT_RATE_LIMITS = dict.fromkeys(names, "2/h/ip")


@pytest.mark.slow
@pytest.mark.parametrize("path", ["/accounts/login/", "/accounts/signup/", "/accounts/password/reset/"])
def test_signing_in_and_up_are_limited_by_the_same_address(send, few_tries, path):
    def attempt(**options):
        name = f"guess{next(forgeries)}"
        return send(path, {"login": name, "password": name, "email": f"{name}@example.org"}, **options)

    *allowed, refusal = (attempt() for _ in range(3))

    assert [reply.status_code for reply in allowed].count(429) == 0
    assert (refusal.status_code, refusal["Retry-After"]) == (429, "60")
    assert attempt(address="192.0.2.2").status_code != 429


def test_allauth_keeps_no_limit_that_outlasts_the_minute_which_its_refusal_names():
    """Those of wrong passwords and of mailed codes have refusals of their own."""
    kept = app_settings.RATE_LIMITS.keys() - {"login_failed", "confirm_email"}

    assert max(rate.duration for name in kept for rate in parse_rates(app_settings.RATE_LIMITS[name])) == 60


@pytest.mark.parametrize(
    ("path", "seconds"), [("/accounts/signup/", "30"), ("/accounts/password/reset/", "240")]
)
def test_an_hourly_limit_says_when_there_is_room_again(client, asker, path, seconds):
    assert client.post(path, {"email": asker.email}).status_code != 429
    use_up_the_room()

    refusal = client.post(path, {"email": asker.email.upper()})

    assert (refusal.status_code, refusal["Retry-After"]) == (429, seconds)
    assert client.get(path).status_code == 200


def test_guesses_at_one_password_are_limited_whatever_their_address_host_and_case(client, asker):
    def guess(number):
        fields = {"login": ["asker", "ASKER", "aſker"][number % 3], "password": "a guess"}
        return client.post(
            "/accounts/login/", fields, REMOTE_ADDR=f"192.0.2.{number}", HTTP_HOST=f"localhost:{number + 1}"
        )

    replies = [guess(number) for number in range(6)]

    assert [reply.status_code for reply in replies] == [200] * 5 + [429]
    assert replies[-1]["Retry-After"] == "300"


def test_whoever_forgot_their_password_and_guessed_signs_in_once_they_reset_it(client, asker, mailoutbox):
    for _ in range(5):
        sign_in(asker, "a guess")
    assert who(sign_in(asker)) == ""

    assert who(sign_in(asker, reset_password(client, asker, mailoutbox))) == "asker"
