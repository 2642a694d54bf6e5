"""Real OAuth and OIDC flows, against providers on loopback."""

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from forum.actions.accounts import make_setup_key
from forum.actions.bots import make_bot
from forum.models import User
from tests import texts
from tests.forums import free_port
from tests.html import Document
from tests.signing_in.steps import (
    choose_name,
    let_an_hour_pass,
    reset_password,
    sign_in,
    sign_up,
    type_code,
    unstuck,
    verify,
    who,
)

pytestmark = pytest.mark.slow
ADA = "ada@example.org"


@pytest.fixture
def ada(oidc):
    """The browser of a member who has no password."""
    client = Client()
    oidc.sign_in(client, 1, ADA)
    choose_name(client, username="ada")
    return client


def test_a_newcomer_picks_a_name_and_is_known_by_id_from_then_on(provider, client):
    page = provider.sign_in(client, 1, ADA, next="/tags/")
    assert page.context["form"].initial["username"] == "user1"
    assert choose_name(client, "boss@example.org").redirect_chain[-1][0] == "/tags/"

    provider.sign_in(later := Client(), 1, "renamed@example.org")

    assert who(client) == who(later) == "newcomer"
    assert list(EmailAddress.objects.values_list("email", "verified")) == [(ADA, True)]
    assert not User.objects.get().has_usable_password()


@pytest.mark.parametrize(
    ("here", "there", "outcome"),
    [(True, True, "asker"), (True, False, ""), (False, True, ""), (False, False, "")],
)
def test_an_address_leads_to_an_account_only_if_both_sides_verified_it(
    provider, client, asker, here, there, outcome
):
    EmailAddress.objects.create(user=asker, email=asker.email, verified=here, primary=True)

    provider.sign_in(client, 1, asker.email, verified=there)
    choose_name(client, asker.email)

    assert (who(client), SocialAccount.objects.exists()) == (outcome, bool(outcome))
    assert User.objects.get().check_password(texts.PASSWORD)


def test_an_address_that_the_provider_has_given_to_someone_else_opens_nothing(oidc, ada, client):
    oidc.sign_in(client, 2, ADA)

    assert "has this address already" in choose_name(client).text
    assert who(client) == ""


def test_the_same_id_at_another_server_is_someone_else(oidc, ada, client, configure):
    with type(oidc).running() as other:
        configure(**other.variables)
        other.sign_in(client, 1, "stranger@example.org")

    assert who(client) == ""
    assert "Disconnect" not in ada.get("/accounts/security/").text


def test_a_stranger_who_took_an_address_first_is_out_once_its_owner_resets(provider, client, mailoutbox):
    provider.sign_in(client, 1, ADA, verified=False)
    choose_name(client, ADA)

    reset_password(Client(), User.objects.get(), mailoutbox)
    provider.sign_in(again := Client(), 1, ADA, verified=False)

    assert who(client) == who(again) == ""


@pytest.mark.parametrize("kind", [User.Kind.BOT, User.Kind.IMPORTED])
def test_nobody_signs_in_as_a_bot_or_an_imported_author(provider, client, kind, mailoutbox):
    user = User.objects.create_user("user1", kind=kind, email=ADA)
    verify(user)

    provider.sign_in(client, 1, ADA)
    choose_name(client, username="user1")
    assert who(client) == ""
    SocialAccount.objects.create(user=user, provider=provider.name, uid=f"{provider.url}#1")
    assert "deactivated" in provider.sign_in(client, 1, ADA).text
    client.post("/accounts/password/reset/", {"email": ADA})

    assert who(client) == ""
    assert "/key/" not in mailoutbox[0].body


def test_a_private_forum_wants_an_invitation_from_a_provider_too(provider, configure, client):
    configure(PRIVATE="on")
    assert "By invitation only" in provider.sign_in(client, 1, ADA).text
    assert not User.objects.exists()

    client.get(link := unstuck("invite"))
    provider.sign_in(client, 1, ADA)
    choose_name(client)

    assert (who(client), Client().get(link).status_code) == ("newcomer", 410)


@pytest.mark.parametrize(
    ("email", "verified", "needs_code"), [(ADA, True, False), (ADA, False, True), ("a@else.org", True, True)]
)
def test_a_domain_takes_the_providers_word_or_else_a_code(
    provider, configure, client, mailoutbox, email, verified, needs_code
):
    configure(PRIVATE="on", SIGN_UP_DOMAINS="example.org")
    provider.sign_in(client, 1, email, verified=verified)

    if needs_code:
        assert "Use an address at example.org" in choose_name(client, "a@else.org").text
    choose_name(client, ADA)
    if needs_code:
        provider.sign_in(client, 1, email, verified=verified)
        assert who(client) == ""
        type_code(client, mailoutbox[-1])

    assert who(client) == "newcomer"
    assert list(EmailAddress.objects.values_list("email", "verified")) == [(ADA, True)]


@pytest.mark.parametrize(("verified", "outcome"), [(True, "ada"), (False, "")])
def test_a_sign_up_that_was_never_verified_gives_way_to_the_providers_word(
    provider, configure, client, verified, outcome
):
    configure(PRIVATE="on", SIGN_UP_DOMAINS="example.org")
    sign_up(Client(), ADA, "ada")

    provider.sign_in(client, 1, ADA, verified=verified)
    choose_name(client, ADA, "ada")

    assert who(client) == outcome
    assert User.objects.get(email=ADA).check_password(texts.PASSWORD) != verified


def test_a_work_address_is_found_among_githubs_others(github, configure, client):
    configure(SIGN_UP_DOMAINS="example.org")
    github.other_emails = [{"email": "Ada@Example.org", "primary": False, "verified": True}]

    github.sign_in(client, 1, "home@else.org")
    choose_name(client)

    assert (who(client), User.objects.get().email) == ("newcomer", ADA)


def test_a_member_connects_and_disconnects_a_provider(provider, asker, client):
    browser = sign_in(asker)
    let_an_hour_pass(browser)

    page = provider.sign_in(browser, 1, "home@else.org", process="connect")
    assert not SocialAccount.objects.exists()
    browser.post(page.redirect_chain[-1][0], {"password": texts.PASSWORD})
    provider.sign_in(client, 1, "home@else.org")
    assert who(client) == "asker"

    browser.post(f"/accounts/security/connections/{SocialAccount.objects.get().pk}/remove/")
    assert not SocialAccount.objects.exists()


def test_nobody_removes_their_last_way_in_or_someone_elses(ada, asker):
    address = f"/accounts/security/connections/{SocialAccount.objects.get().pk}/remove/"

    assert "your only way" in ada.post(address, follow=True).text
    sign_in(asker).post(address)
    assert SocialAccount.objects.exists()


def test_with_no_password_one_signs_in_again_to_change_the_address_or_leave(oidc, ada):
    make_bot(owner=User.objects.get(), username="bot")
    let_an_hour_pass(ada)
    assert ada.post("/accounts/data/download/").status_code == 200
    for address in ("email", "data/delete", "tokens/bots/bot/delete", "password/set", "security/app"):
        page = ada.post(f"/accounts/{address}/", {"email": "new@example.org", "posts": "keep"}, follow=True)
        assert "Sign in again" in Document(page).words

    assert "New address" in oidc.sign_in(ada, 1, ADA, next="/accounts/email/").text
    ada.post("/accounts/email/", {"email": "new@example.org"})
    assert User.objects.get(username="ada").email == "new@example.org"
    assert "assword</label>" not in ada.get("/accounts/tokens/bots/bot/delete/").text
    ada.post("/accounts/data/delete/", {"posts": "keep"})

    assert not User.objects.exclude(kind=User.Kind.DELETED).exists()
    assert not SocialAccount.objects.exists()


def test_with_passwords_off_none_is_asked_for_or_taken(oidc, configure, client, asker):
    configure(PASSWORDS="off")

    assert who(sign_in(asker)) == ""
    assert "does not use passwords" in sign_up(client).text
    for address in ("login", "signup"):
        assert 'type="password"' not in client.get(f"/accounts/{address}/").text
    for address in ("reset", "set", "change", "reset/key/1-a"):
        assert client.post(f"/accounts/password/{address}/").status_code == 404

    unstuck("member", "verify-email", "asker")
    oidc.sign_in(client, 1, asker.email)
    assert who(client) == "asker"
    let_an_hour_pass(client)
    assert "Sign in again" in client.get("/accounts/email/", follow=True).text


def test_the_first_admin_of_a_private_forum_can_come_from_the_provider(oidc, configure, client):
    configure(PRIVATE="on", PASSWORDS="off")
    link = f"/setup/{make_setup_key()}/"

    client.get(link)
    oidc.sign_in(client, 1, ADA, next=link)
    assert "Make newcomer the admin" in choose_name(client).text
    client.post(link)

    assert User.objects.get().role == User.Role.ADMIN


def test_a_reply_that_another_browser_asked_for_signs_nobody_in(oidc, ada, client):
    back = oidc.approve(oidc.leave(Client()), 1)

    assert "Signing in failed" in client.get(back).text
    assert who(client) == ""


def test_a_wrong_secret_gets_a_page_and_a_line_in_the_log(github, configure, client, caplog):
    configure(GITHUB_CLIENT_SECRET="wrong")

    assert "Signing in failed" in github.sign_in(client, 1, ADA).text
    assert "bad_verification_code" in caplog.text


def test_a_provider_that_is_down_gets_a_page_and_one_not_set_up_a_404(oidc, configure, client):
    configure(OIDC_URL=f"http://127.0.0.1:{free_port()}")

    page = client.post("/accounts/oidc/login/")

    assert (page.status_code, "Signing in failed" in page.text) == (502, True)
    assert client.post("/accounts/github/login/").status_code == 404
