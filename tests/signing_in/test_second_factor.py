from dataclasses import replace

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError
from django.test import Client

from forum.actions.accounts import make_setup_key
from forum.models import Event, User
from tests import texts
from tests.signing_in.steps import (
    app_code,
    choose_name,
    let_an_hour_pass,
    reset_password,
    set_up_app,
    sign_in,
    unstuck,
    verify,
    who,
)
from unstuck.signing_in import second_factor

SET_UP, CODE, CODE_AGAIN = (
    "/accounts/security/app/",
    "/accounts/login/code/",
    "/accounts/reauthenticate/code/",
)


def sent_to(client, address="/questions/"):
    return client.get(address).get("Location", "").partition("?")[0]


def test_once_set_up_signing_in_takes_a_code_which_works_once(asker):
    code = app_code(set_up_app(sign_in(asker)))
    first, second = sign_in(asker), sign_in(asker)

    first.post(CODE, {})
    first.post(CODE, {"code": "guess"})
    assert who(first) == ""
    for browser in (first, second):
        browser.post(CODE, {"code": code})

    assert (who(first), who(second)) == ("asker", "")


def test_a_recovery_code_works_once(asker):
    set_up_app(browser := sign_in(asker))
    code = browser.get("/accounts/security/codes/download/").text.split()[0]
    first, second = sign_in(asker), sign_in(asker)

    for each in (first, second):
        each.post(CODE, {"code": code})

    assert (who(first), who(second)) == ("asker", "")
    assert "9 recovery codes left" in first.get("/accounts/security/").text


def test_guessing_codes_is_limited(asker, settings):
    secret, browser = set_up_app(sign_in(asker)), sign_in(asker)
    settings.ACCOUNT_RATE_LIMITS = {"login_failed": "5/5m/key"}

    for code in ["guess"] * 5 + [app_code(secret)]:
        browser.post(CODE, {"code": code})

    assert who(browser) == ""


@pytest.mark.parametrize("page", [CODE, CODE_AGAIN])
def test_a_patient_guesser_meets_a_daily_limit(asker, settings, monkeypatch, page):
    monkeypatch.setattr(second_factor, "CODES", replace(second_factor.CODES, most=2))
    secret = set_up_app(inside := sign_in(asker))
    browser, settings.RATE_LIMITS = sign_in(asker) if page == CODE else inside, True

    replies = [browser.post(page, {"code": code}) for code in ("guess", "guess", app_code(secret))]

    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert replies[-1]["Retry-After"] == str(12 * 3600)


def test_an_old_session_must_give_the_password_to_see_or_change_the_factor(asker):
    set_up_app(browser := sign_in(asker))
    let_an_hour_pass(browser)

    for address in ("codes", "codes/new", "codes/download", "app/remove"):
        assert sent_to(browser, f"/accounts/security/{address}/") == "/accounts/reauthenticate/"


@pytest.mark.parametrize(
    ("rule", "bound"),
    [("optional", []), ("moderators", ["moderator", "admin"]), ("everyone", ["asker", "moderator", "admin"])],
)
def test_the_setting_says_who_must_have_one(configure, asker, moderator, admin, rule, bound):
    configure(MFA=rule)

    assert [user.username for user in (asker, moderator, admin) if sent_to(sign_in(user)) == SET_UP] == bound


def test_until_it_is_set_up_nothing_can_be_done(configure, moderator):
    configure(MFA="moderators")
    browser = sign_in(moderator)

    assert browser.post("/moderation/invitations/", {"days": 7}).status_code == 403
    assert sent_to(browser, "/accounts/tokens/") == SET_UP
    set_up_app(browser)
    assert browser.post("/moderation/invitations/", {"days": 7}).status_code == 200


def test_a_promotion_binds_a_session_that_is_open(configure, asker):
    configure(MFA="moderators")
    browser = sign_in(asker)
    assert sent_to(browser) == ""

    User.objects.update(role=User.Role.MODERATOR)

    assert sent_to(browser) == SET_UP


def test_a_session_from_before_the_factor_must_show_it_and_cannot_reach_it(configure, asker):
    configure(MFA="everyone")
    earlier = sign_in(asker)
    secret = set_up_app(sign_in(asker))

    for address in ("/questions/", SET_UP, f"{SET_UP}remove/", "/accounts/security/codes/"):
        assert sent_to(earlier, address) == CODE_AGAIN
    earlier.post(CODE_AGAIN, {"code": app_code(secret)})
    assert sent_to(earlier) == ""


def test_removing_a_required_factor_leads_straight_to_setting_up_another(configure, asker):
    configure(MFA="everyone")
    secret = set_up_app(browser := sign_in(asker))
    (other := sign_in(asker)).post(CODE, {"code": app_code(secret)})

    browser.post(f"{SET_UP}remove/")

    assert (sent_to(browser), who(other)) == (SET_UP, "")


def test_a_password_reset_does_not_pass_it_by(asker, client, mailoutbox):
    set_up_app(sign_in(asker))

    browser = sign_in(asker, reset_password(client, asker, mailoutbox))

    assert who(client) == who(browser) == ""
    assert browser.get(CODE).status_code == 200


def test_the_setup_link_does_not_pass_it_by(configure, client, db):
    configure(MFA="moderators")
    fields = {"username": "first", "email": "first@example.org", "password1": texts.PASSWORD}

    client.post(f"/setup/{make_setup_key()}/", fields)

    assert (who(client), sent_to(client, "/moderation/members/")) == ("first", SET_UP)
    assert client.get(SET_UP).status_code == 200  # without the password again


@pytest.mark.slow
def test_a_provider_does_not_pass_it_by(provider, configure, asker, client):
    configure(MFA="everyone")
    verify(asker)
    secret = set_up_app(sign_in(asker))

    provider.sign_in(client, 1, asker.email)
    assert who(client) == ""
    client.post(CODE, {"code": app_code(secret)})
    assert (who(client), sent_to(client)) == ("asker", "")

    provider.sign_in(newcomer := Client(), 2, "new@example.org")
    choose_name(newcomer)
    assert sent_to(newcomer) == SET_UP
    set_up_app(newcomer)
    assert sent_to(newcomer) == ""


def test_the_operator_removes_a_lost_factor(asker):
    set_up_app(lost := sign_in(asker))

    unstuck("member", "reset-mfa", "ASKER")

    assert (who(lost), who(sign_in(asker)), Authenticator.objects.exists()) == ("", "asker", False)
    assert Event.objects.get().kind == Event.Kind.MFA_RESET
    with pytest.raises(CommandError, match="has no second factor"):
        unstuck("member", "reset-mfa", "asker")
