"""Second factors and webhooks' secrets in the database, and what a change of the secret key does to them."""

import runpy

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session

from tests.sandbox import CHECKOUT
from tests.signing_in.steps import app_code, set_up_app, sign_in, unstuck, who
from unstuck.encryption import decrypt, encrypt
from unstuck.home import Home, SetupError
from unstuck.monitoring.doctor.work import check_secrets
from unstuck.reencrypting import reencrypt_secrets
from unstuck.settings import sources
from unstuck.webhooks.models import Webhook


@pytest.fixture
def secret(asker):
    return set_up_app(sign_in(asker))


def type_code(user, code):
    browser = sign_in(user)
    return browser, browser.post("/accounts/login/code/", {"code": code})


def test_the_database_holds_neither_an_apps_secret_nor_the_seed_of_its_codes(secret):
    app, codes = (Authenticator.objects.get(type=kind).data for kind in ("totp", "recovery_codes"))
    stored = str([app, codes, *(session.get_decoded() for session in Session.objects.all())])

    assert decrypt(app["secret"]) == secret
    assert secret not in stored
    assert decrypt(codes["seed"]) not in stored


def test_everything_outlives_a_change_of_key_and_then_needs_the_old_one_no_more(secret, asker, settings):
    codes = Authenticator.objects.get(type="recovery_codes").wrap().get_unused_codes()
    webhook = Webhook.objects.create(events=[], secret=encrypt("now"), previous_secret="never encrypted")
    settings.SECRET_KEY, settings.OLD_SECRET_KEYS = "a new key", [settings.SECRET_KEY]
    assert who(type_code(asker, codes[0])[0]) == "asker"

    reencrypt_secrets()
    settings.OLD_SECRET_KEYS = []

    assert [who(type_code(asker, code)[0]) for code in (app_code(secret), *codes[:2])] == [
        "asker",
        "",
        "asker",
    ]
    webhook.refresh_from_db()
    assert (decrypt(webhook.secret), decrypt(webhook.previous_secret)) == ("now", "never encrypted")
    assert "never" not in webhook.previous_secret


def test_a_lost_key_lets_nobody_past_destroys_nothing_and_is_explained(secret, asker, settings):
    webhook = Webhook.objects.create(events=[], secret=encrypt("now"))
    key, settings.SECRET_KEY = settings.SECRET_KEY, "a new key"

    reencrypt_secrets()
    browser, refusal = type_code(asker, app_code(secret))
    (finding,) = check_secrets()

    assert (who(browser), refusal.status_code) == ("", 403)
    assert "secret key has changed" in refusal.text
    assert finding.message.endswith(f"asker's second factor, webhook {webhook.pk}'s secret.")
    settings.OLD_SECRET_KEYS = [key]
    assert [finding.status for finding in check_secrets()] == ["ok"]
    settings.OLD_SECRET_KEYS = []
    unstuck("member", "reset-mfa", "asker")
    assert who(sign_in(asker)) == "asker"


def test_the_homes_keys_go_on_decrypting_once_a_variable_names_another(tmp_path, monkeypatch):
    def keys():
        loaded = runpy.run_path(str(CHECKOUT / "unstuck/settings/site.py"))
        return loaded["SECRET_KEY"], loaded["OLD_SECRET_KEYS"]

    monkeypatch.setattr(sources, "home", Home(tmp_path))
    (tmp_path / "secret-key").write_text("second\nfirst\n")
    assert keys() == ("second", ["first"])

    monkeypatch.setenv("UNSTUCK_SECRET_KEY", "fourth")
    monkeypatch.setenv("UNSTUCK_OLD_SECRET_KEY", "third")
    assert keys() == ("fourth", ["first", "second", "third"])


def test_an_empty_key_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "secret-key").write_text("\n")

    with pytest.raises(SetupError, match="secret-key is empty"):
        Home(tmp_path).secret_key()
