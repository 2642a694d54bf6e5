"""Joining by mail domain, and verified addresses."""

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError
from django.test import Client

from forum.actions.accounts import make_setup_key
from forum.actions.posting import ask_question
from forum.actions.tokens import issue_token
from forum.models import User
from tests import texts
from tests.signing_in.steps import code_in, sign_in, sign_up, type_code, unstuck, verify, who


@pytest.fixture(autouse=True)
def by_domain(configure, db):
    configure(PRIVATE="on", SIGN_UP_DOMAINS="example.org")


@pytest.mark.parametrize(
    "email",
    [
        "a@elsewhere.org",
        "a@lab.example.org",
        "a@notexample.org",
        "a@example.org.elsewhere.org",
        '"a@example.org"@elsewhere.org',
        '"a@elsewhere.org"@example.org',
        "a%elsewhere.org@example.org",
        "a@exämple.org",
    ],
)
def test_only_the_very_domain_will_do(client, email):
    assert "email" in sign_up(client, email).context["form"].errors
    assert not User.objects.exists()


def test_a_newcomer_reads_nothing_until_they_type_the_code(client, mailoutbox):
    sign_up(client, "Ada@Example.org")
    client.post("/accounts/confirm-email/", {"code": "AAAA-AAAA"})
    assert client.get("/questions/").status_code == 302

    type_code(client, mailoutbox[0])

    assert client.get("/questions/").status_code == 200


def test_the_owner_of_an_address_cannot_let_in_a_stranger_who_used_it(client, mailoutbox):
    sign_up(client, "colleague@example.org")

    type_code(Client(), mailoutbox[0])

    assert who(client) == who(sign_in(User.objects.get())) == ""


def test_signing_up_does_not_tell_who_is_a_member(asker, mailoutbox):
    pages = [sign_up(Client(), email) for email in (asker.email, "new@example.org")]

    assert pages[0].redirect_chain == pages[1].redirect_chain
    assert "has an account already" in mailoutbox[0].body


def test_a_new_address_must_be_in_the_domain_and_counts_only_once_it_is_verified(asker, mailoutbox):
    verify(asker)
    browser = sign_in(asker)

    def change(email):
        browser.post("/accounts/email/", {"email": email, "password": texts.PASSWORD})
        return User.objects.get().email

    assert (change("me@elsewhere.org"), mailoutbox) == (asker.email, [])
    assert change("me@example.org") == asker.email
    type_code(browser, mailoutbox[0])
    assert User.objects.get().email == "me@example.org"
    assert list(asker.emailaddress_set.values_list("email", "verified")) == [("me@example.org", True)]


def test_an_earlier_member_verifies_at_their_next_sign_in_or_the_operator_vouches(asker, helper, mailoutbox):
    browser = sign_in(asker)
    assert who(browser) == ""
    type_code(browser, mailoutbox[0])
    unstuck("member", "verify-email", "helper")

    assert (who(browser), who(sign_in(helper))) == ("asker", "helper")


def test_with_no_mail_server_the_first_admin_finds_the_code_in_the_log(client, settings, caplog):
    settings.EMAIL_BACKEND = "unstuck.logs.LogMailBackend"
    fields = {"username": "first", "email": "first@elsewhere.org", "password1": texts.PASSWORD}

    assert "written to its log" in client.post(f"/setup/{make_setup_key()}/", fields, follow=True).text
    client.post("/accounts/confirm-email/", {"code": code_in(caplog.text)})

    assert client.get("/moderation/webhooks/").status_code == 200


def test_the_setup_link_explains_an_address_that_is_taken(client, asker):
    fields = {"username": "first", "email": asker.email, "password1": texts.PASSWORD}

    assert "An account has this address" in client.post(f"/setup/{make_setup_key()}/", fields).text


def test_an_open_forum_can_verify_addresses_too(configure, client, mailoutbox):
    configure(PRIVATE="off", SIGN_UP_DOMAINS="", VERIFY_EMAIL="on")

    sign_up(client, "a@elsewhere.org")
    assert who(client) == ""
    type_code(client, mailoutbox[0])
    assert who(client) == "newcomer"


@pytest.mark.parametrize(("domains", "is_shown"), [("example.org", True), ("", False)])
def test_the_header_offers_signing_up_only_where_one_can(configure, client, domains, is_shown):
    configure(PRIVATE="off", SIGN_UP="invitation", SIGN_UP_DOMAINS=domains)

    assert ("/accounts/signup/" in client.get("/questions/").text) == is_shown


def test_a_sign_up_that_was_never_verified_gives_way_to_an_invitation(client, mailoutbox):
    sign_up(stranger := Client(), "ada@example.org", "ada")

    client.get(unstuck("invite", "Ada@example.org"))
    type_code(stranger, mailoutbox[0])
    assert not EmailAddress.objects.exists()
    sign_up(client, username="ada")

    assert (who(client), stranger.get("/questions/").status_code) == ("ada", 302)


@pytest.mark.parametrize(
    "mark",
    [
        verify,
        lambda user: Client().force_login(user),
        lambda user: issue_token(owner=user, scopes=["read"]),
        lambda user: ask_question(author=user, title="A question of long ago", body="It fails."),
        lambda user: User.objects.update(role=User.Role.MODERATOR),
        lambda user: User.objects.update(is_active=False),
    ],
    ids=["verified", "signed in", "token", "post", "role", "deactivated"],
)
def test_an_account_that_was_ever_more_than_a_sign_up_keeps_its_address(asker, mark):
    mark(asker)

    with pytest.raises(CommandError, match="has an account already"):
        unstuck("invite", asker.email)


def test_typing_an_address_does_not_end_its_owners_sign_up(client, mailoutbox):
    sign_up(client, "ada@example.org", "ada")

    sign_up(Client(), "ada@example.org", "stranger")
    type_code(client, mailoutbox[0])

    assert who(client) == "ada"
