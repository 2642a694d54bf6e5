"""Every role tries every action of `table`, in the pages and in the API."""

import inspect
from urllib.parse import urlsplit

import pytest
from django.db import transaction
from django.test import Client, RequestFactory
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone
from django.utils.regex_helper import normalize

from forum.models import Event, Token, User
from forum.models.users import FOR_GOOD
from tests.order.database import dump
from tests.roles.scene import set_scene
from tests.roles.table import ACTIONS, ROLES
from unstuck.api.base import ModeratorView
from unstuck.audit.entries import describe

ALL_SCOPES = ["read", "write", "moderate"]
NOT_THE_FORUMS = ["django_session", "cache"]  # a refusal may leave a message or a draft
REASON = "For the test"

# Views that take a POST and are not in the table, and why.
OUTSIDE_THE_TABLE = {
    "home": "stores nothing",
    "search": "stores nothing",
    "suggest_similar": "stores nothing",
    "preview": "stores nothing",
    "read_file": "stores nothing",
    "download_data": "stores nothing",
    "questions_feed": "stores nothing",
    "answers_feed": "stores nothing",
    "tag_feed": "stores nothing",
    "setup": "goes by a signed key, not a role",
    "provider_login": "goes by the provider's word, not a role",
    "mfa_authenticate": "is a step of signing in",
    "mfa_activate_totp": "changes only one's own ways of signing in",
    "mfa_deactivate_totp": "changes only one's own ways of signing in",
    "remove_connection": "changes only one's own ways of signing in",
    "unsubscribe": "goes by a signed key, not a role",
}


@pytest.fixture
def scene(settings, tmp_path, asker, helper, work):
    settings.MEDIA_ROOT, settings.RATE_LIMITS = tmp_path, False
    return set_scene(author=asker, helper=helper, work=work)


@pytest.fixture
def cast(signed_in, api, asker, outsider, moderator, admin):
    """Each role's user, browser and token."""
    return {
        "visitor": (outsider, Client(), api()),
        "suspended": (asker, signed_in(asker), None),
        "member": (outsider, signed_in(outsider), api(outsider)),
        "author": (asker, signed_in(asker), api(asker)),
        "moderator": (moderator, signed_in(moderator), api(moderator, ALL_SCOPES)),
        "moderator without the scope": (moderator, None, api(moderator)),
        "admin": (admin, signed_in(admin), api(admin, ALL_SCOPES)),
        "admin with a read token": (admin, None, api(admin, ["read"])),
    }


def filled(value, scene):
    if isinstance(value, list):
        return [filled(each, scene) for each in value]
    if isinstance(value, str):
        return value.format(**vars(scene))
    return value() if callable(value) else value


def request_for(action, way, scene):
    fields = action.page_fields if way == "page" and action.page_fields is not None else action.fields
    fields = {name: filled(value, scene) for name, value in fields.items()}
    fields |= {"reason": REASON} if action.takes_reason else {}
    method, _, route = filled(getattr(action, way), scene).rpartition(" ")
    return method.lower() or "post", f"/{route}" if way == "page" else f"/api/v1/{route}", fields


def attempt(action, way, scene, user, client, *, is_allowed, before):
    if action.given:
        action.given(scene, user)
        before = dump(without=NOT_THE_FORUMS)
    assert not action.done(scene, user), "was done before it was tried"
    last_event = Event.objects.latest("pk")
    method, path, fields = request_for(action, way, scene)
    options = {"format": "multipart"} if way == "api" and "image" in fields else {}

    reply = getattr(client, method)(path, fields, **options)

    if not is_allowed:
        asks_to_sign_in = reply.get("Location", "").startswith("/accounts/login/")
        assert asks_to_sign_in or reply.status_code in (401, 403, 404), f"got {reply.status_code}"
        assert dump(without=NOT_THE_FORUMS) == before, "changed something"
        return
    assert reply.status_code < 400, f"got {reply.status_code}"
    assert action.done(scene, user), "had no effect"
    entries = describe(user, list(Event.objects.filter(pk__gt=last_event.pk, actor=user)))
    if action.takes_reason:
        assert REASON in [entry.event.reason for entry in entries], "is not in the audit log with its reason"


@pytest.mark.slow
@pytest.mark.parametrize("way", ["page", "api"])
def test_each_role_does_what_it_may_and_changes_nothing_otherwise(api, cast, scene, way):
    wrong = []
    for role in ROLES:
        user, browser, token = cast[role]
        with transaction.atomic():
            if role == "suspended":  # an admin who wrote it all: nobody could do more
                user.role = User.Role.ADMIN
                token = api(user, ALL_SCOPES)
                User.objects.filter(pk=user.pk).update(role=User.Role.ADMIN, suspended_until=FOR_GOOD)
            Token.objects.update(last_used_at=timezone.now())  # or its first request would write that
            client = browser if way == "page" else token
            before = dump(without=NOT_THE_FORUMS)
            for name, action in ACTIONS.items():
                if client is None or getattr(action, way) is None:
                    continue
                is_allowed = role in action.allowed and (role, way) != ("suspended", "api")
                cookies = client.cookies.output()
                with transaction.atomic():
                    try:
                        attempt(action, way, scene, user, client, is_allowed=is_allowed, before=before)
                    except AssertionError as error:
                        wrong.append(f"{role}, {name}: {str(error).splitlines()[0]}")
                    transaction.set_rollback(True)
                client.cookies.load(cookies.replace("Set-Cookie: ", ""))
            transaction.set_rollback(True)

    assert not wrong, "\n".join(wrong)


def routes(patterns=None, start=""):
    """Each of the forum's own routes, as a regular expression, with its pattern."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        regex = start + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, regex)
        elif each.callback.__module__.startswith("unstuck."):
            yield regex, each


def view_of(callback):
    return getattr(callback, "view_class", callback)


def writing_methods(regex, pattern, admin):
    if view_class := getattr(pattern.callback, "view_class", None):
        if getattr(view_class, "stores_nothing", False):
            return []
        return [method for method in ("post", "put", "patch", "delete") if hasattr(view_class, method)]
    request = RequestFactory().post("/")
    request.user = admin
    try:
        reply = pattern.callback(request, **dict.fromkeys(normalize(regex)[0][1], 0))
    except Exception:
        return ["post"]
    return [] if reply.status_code == 405 else ["post"]


def test_every_route_that_writes_is_in_the_table(scene, admin):
    covered = set()
    for action in ACTIONS.values():
        for way in ("page", "api"):
            if getattr(action, way):
                method, path, _ = request_for(action, way, scene)
                match = resolve(urlsplit(path).path)
                covered.add((method, match.url_name or view_of(match.func)))

    missing = [
        f"{method} {regex}"
        for regex, pattern in routes()
        for method in writing_methods(regex, pattern, admin)
        if (method, pattern.name or view_of(pattern.callback)) not in covered
        and (pattern.name or view_of(pattern.callback).__name__) not in OUTSIDE_THE_TABLE
    ]

    assert not missing, "\n".join(missing)


def test_only_moderators_read_the_moderation_pages_and_lists(cast, scene):
    pages, lists = ["/moderation/members/helper/", "/moderation/members/helper/spam/"], []
    for regex, pattern in routes():
        path, arguments = normalize(regex)[0]
        view = view_of(pattern.callback)
        if arguments or not path.endswith("/") or "webhooks/" in path:  # those are the admins'
            continue
        if path.startswith("moderation/") and not writing_methods(regex, pattern, cast["admin"][0]):
            pages.append(f"/{path}")
        elif inspect.isclass(view) and issubclass(view, ModeratorView) and hasattr(view, "get"):
            lists.append(f"/{path}")
    assert {"/moderation/log/", "/api/v1/log/"} <= {*pages, *lists}

    for role in ("visitor", "member", "moderator without the scope", "moderator"):
        _, browser, token = cast[role]
        for client, path in [*((browser, path) for path in pages), *((token, path) for path in lists)]:
            if client:
                assert (client.get(path).status_code in (302, 401, 403)) == (role != "moderator"), (
                    role,
                    path,
                )
