from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db.models import F

from forum.models import Bucket, User
from forum.pace import TooFast
from forum.tasks import clear_traffic
from forum.throttling import Rate, throttle
from tests.racing import at_once
from unstuck.api import conventions
from unstuck.api.urls import VIEWS
from unstuck.callers import caller_of

SLOW = Rate("tries", 3, timedelta(hours=3), "in three hours")


@pytest.fixture(autouse=True)
def limited(unlimited, settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(VIEWS["changes/"].cls, "rates", (SLOW, SLOW))


def statuses(client, count, **options):
    return [client.get("/api/v1/changes/", **options).status_code for _ in range(count)]


def pass_time(**length):
    Bucket.objects.update(empty_at=F("empty_at") - timedelta(**length))


def test_a_caller_over_the_limit_is_let_in_after_the_time_that_it_is_told(api):
    assert statuses(api(), 5) == [200, 200, 200, 429, 429]
    refusal = api().get("/api/v1/changes/")

    assert refusal.json()["error"]["code"] == "throttled"
    pass_time(seconds=int(refusal["Retry-After"]))
    assert statuses(api(), 2) == [200, 429]


def test_more_tokens_and_bots_give_a_member_no_more_requests(api, asker):
    bot = User.objects.create_user("nightly", kind=User.Kind.BOT, owner=asker)

    assert [statuses(api(each), 2) for each in (asker, asker, bot)] == [[200, 200], [200, 429], [429, 429]]


def test_each_member_and_each_address_has_its_own_count(api, asker, helper):
    for client, options in [
        (api(asker), {}),
        (api(helper), {}),
        (api(), {}),
        (api(), {"REMOTE_ADDR": "::1"}),
    ]:
        assert statuses(client, 4, **options) == [200, 200, 200, 429]


def test_bad_tokens_count_against_their_address(api):
    assert statuses(api(), 4, headers={"Authorization": "Bearer guess"}) == [401, 401, 401, 429]


def test_costly_routes_have_a_stricter_count_of_their_own(api):
    api().get("/api/v1/search/?q=cuda")
    pass_time(minutes=-2)

    assert api().post("/api/v1/triage/", {"body": "KeyError: 0"}).status_code == 429
    assert api().get("/api/v1/tags/").status_code == 200
    assert all(a.most < b.most for a, b in zip(conventions.COSTLY, conventions.ORDINARY, strict=True))
    assert {route.rstrip("/").rpartition("/")[2] for route in VIEWS} >= conventions.COSTLY_ROUTES


def test_nothing_is_counted_while_limits_are_off(api, settings):
    settings.RATE_LIMITS = False

    assert (statuses(api(), 5), Bucket.objects.count()) == ([200] * 5, 0)


@pytest.mark.parametrize(
    ("proxies", "first", "second", "is_one_caller"),
    [
        (0, "192.0.2.1", "192.0.2.2", True),
        (1, "192.0.2.1", "192.0.2.2", False),
        (1, "forged, 192.0.2.1", "192.0.2.7, 192.0.2.1", True),
        (2, "forged, 192.0.2.1, 10.0.0.1", "192.0.2.1, 10.0.0.2", True),
        (2, "192.0.2.1", "192.0.2.2", True),
        (1, "nonsense", "other nonsense", True),
        (1, "192.0.2.1:4711", "::ffff:192.0.2.1", True),
        (1, "[2001:db8::1]:4711", "2001:db8::2", True),
        (1, "2001:db8:0:1::1", "2001:db8:0:2::1", False),
    ],
)
def test_only_the_forums_own_proxies_are_believed(rf, settings, proxies, first, second, is_one_caller):
    settings.PROXIES = proxies

    def caller(header):
        request = rf.get("/", headers={"X-Forwarded-For": header})
        request.user = AnonymousUser()
        return caller_of(request)

    assert (caller(first) == caller(second)) is is_one_caller


def test_a_count_is_one_query_and_is_cleared_once_it_has_run_out(db, django_assert_num_queries):
    with django_assert_num_queries(1):
        throttle("earlier", SLOW)
    pass_time(hours=2)
    throttle("later", SLOW)

    clear_traffic()

    assert Bucket.objects.get().name == "later tries"


@pytest.mark.django_db(transaction=True)
def test_requests_at_once_are_counted_exactly():
    def attempt():
        try:
            throttle("caller", SLOW)
        except TooFast:
            return False
        return True

    assert at_once([attempt] * 12).count(True) == SLOW.most
