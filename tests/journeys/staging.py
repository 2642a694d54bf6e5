"""Pages that no address leads to on the tour's forum. Like the scene, this runs inside the forum.

Each play yields the heading that it expects, and the reply. The browser is shown those replies.
"""

import re
from unittest.mock import patch

from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from django.core import mail
from django.db import OperationalError
from django.test import Client, override_settings
from django.test.utils import setup_test_environment

from forum.models import User
from tests import texts
from tests.journeys import awkward
from tests.signing_in import steps
from tests.signing_in.providers import GitHub
from tests.signing_in.variables import settings_with


def new_client(user=None):
    client = Client(raise_request_exception=False)
    if user:
        client.force_login(user)
    return client


def failures():
    client, paste = new_client(), {"body": awkward.ERROR}
    yield "The forum goes by another name", client.get("/", headers={"Host": "elsewhere.example.org"})
    with override_settings(DATA_UPLOAD_MAX_MEMORY_SIZE=2**20):
        yield "That is too large", client.post("/", {"body": "x" * 2**21})
    with override_settings(**settings_with() | {"ACCOUNT_RATE_LIMITS": {"login": "1/h/ip"}}):
        client.post("/accounts/login/")
        yield "That is a lot at once", client.post("/accounts/login/")
    for heading, error in [
        ("Something went wrong on our side", ZeroDivisionError),
        ("The database is out of reach", OperationalError),
    ]:
        with patch("django.core.handlers.base.BaseHandler.resolve_request", side_effect=error):
            yield heading, new_client().post("/", paste)


def resetting_a_password():
    client = new_client()
    client.post("/accounts/password/reset/", {"email": "mira@example.org"})
    link = re.search(r"/accounts/password/reset/key/\S+", mail.outbox[-1].body)[0]
    yield "Choose a new password", client.get(link, follow=True)


def setting_up():
    with patch("unstuck.web.accounts.is_valid_setup_key", return_value=True):
        yield "Create the first admin", new_client().get("/setup/key/")
        yield "Create the first admin", new_client(User.objects.get(username="mira")).get("/setup/key/")


def using_a_second_factor():
    user = User.objects.create_user("careful", password=texts.PASSWORD)
    client = steps.sign_in(user)
    steps.set_up_app(client)
    yield "Recovery codes", client.get("/accounts/security/codes/")
    yield "New recovery codes", client.get("/accounts/security/codes/new/")
    yield "Remove the authenticator app", client.get("/accounts/security/app/remove/")
    yield "Confirm that it is you", client.get("/accounts/reauthenticate/code/")
    yield "Your second factor", steps.sign_in(user).get("/accounts/login/code/")


def joining_with_a_provider():
    client = new_client()
    with (
        GitHub() as github,
        patch.multiple(GitHubOAuth2Adapter, **{name: github.url + to for name, to in GitHub.PATHS.items()}),
        override_settings(**settings_with(**github.variables)),
    ):
        yield "Sign in", client.post("/accounts/login/", {"login": "mira", "password": "a guess"})
        yield "On to GitHub", client.post("/accounts/github/login/")
        yield "Signing in failed", client.get("/accounts/github/callback/")
        yield "Choose a username", github.sign_in(client, 7, "ada@example.org")
        steps.choose_name(client, username="ada")
        yield "Confirm that it is you", client.get("/accounts/reauthenticate/provider/")
        yield "Your password", client.get("/accounts/password/set/")


def joining_by_the_rules():
    with override_settings(**settings_with(PRIVATE="on")):
        yield "By invitation only", new_client().get("/accounts/signup/")
    with override_settings(**settings_with(VERIFY_EMAIL="on")):
        yield "Verify your address", steps.sign_up(new_client())


def giving_too_long_a_reason():
    client = new_client(User.objects.get(username="tomas"))
    decision = {"questions": 1, "target": 2, "reason": awkward.SENTENCE * 9}
    yield "Duplicates", client.post("/moderation/duplicates/merge/", decision)


PLAYS = [
    failures,
    resetting_a_password,
    setting_up,
    using_a_second_factor,
    joining_with_a_provider,
    joining_by_the_rules,
    giving_too_long_a_reason,
]


def stage_pages():
    setup_test_environment()
    return {
        play.__name__: [
            {"heading": heading, "path": reply.request["PATH_INFO"], "html": reply.text}
            for heading, reply in play()
        ]
        for play in PLAYS
    }
