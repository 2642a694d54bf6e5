import re
from datetime import timedelta

import pytest
from django.utils import timezone

from forum.actions.bots import make_bot
from forum.actions.tokens import find_token, issue_token, issue_token_by_name
from forum.models import Token, User
from tests.html import Document
from tests.order.database import tables_holding

PAGE = "/accounts/tokens/"
KEY = re.compile(r"unstuck_\w{8}_\w{40}")


def form_on(browser, page=PAGE, **fields):
    inputs = [attributes for _, attributes in Document(browser.get(page)).elements]
    nonce = next(each["value"] for each in inputs if each.get("name") == "nonce")
    return {"name": "Nightly", "scopes": ["read", "write"], "days": "30", "nonce": nonce} | fields


def key_in(reply):
    return KEY.search(reply.content.decode())[0]


def test_a_token_is_shown_once_and_kept_nowhere(signed_in, asker, caplog):
    browser = signed_in(asker)

    reply = browser.post(PAGE, form_on(browser, name="<i>CI</i>"))

    key = key_in(reply)
    token = find_token(key)
    assert (token.owner, token.scopes) == (asker, ["read", "write"])
    assert abs(token.expires_at - timezone.now() - timedelta(days=30)) < timedelta(minutes=1)
    assert "no-store" in reply["Cache-Control"]
    assert tables_holding(key[-40:]) == set()
    later = browser.get(PAGE)
    assert key[-40:] not in f"{later.content} {reply.headers} {reply.cookies} {caplog.text}"
    assert "<i>CI</i> read write" in Document(later).words


def test_a_reload_makes_no_other_token_even_once_it_is_revoked(signed_in, asker):
    browser = signed_in(asker)
    form = form_on(browser)
    key = key_in(browser.post(PAGE, form))

    assert "made already" in Document(browser.post(PAGE, form, follow=True)).words
    browser.post(f"{PAGE}{asker.tokens.get().pk}/revoke/")
    browser.post(PAGE, form)

    assert find_token(key) is None
    assert not Token.objects.exists()


def test_a_bad_form_makes_nothing_and_keeps_what_was_typed(signed_in, asker):
    browser = signed_in(asker)

    for fields in ({"scopes": []}, {"scopes": ["moderate"]}, {"days": "0"}, {"nonce": "x"}):
        reply = browser.post(PAGE, form_on(browser, **fields))
        assert (reply.status_code, b'value="Nightly"' in reply.content) == (400, True), fields
    assert not Token.objects.exists()


def test_a_token_pasted_as_a_name_is_not_kept(signed_in, asker):
    browser, key = signed_in(asker), issue_token(owner=asker, scopes=["read"])

    browser.post(PAGE, form_on(browser, name=key))

    assert (asker.tokens.count(), tables_holding(key[-40:])) == (2, set())


def test_a_bots_profile_that_is_too_long_comes_back_as_a_refusal(signed_in, asker):
    make_bot(owner=asker, username="ci-bot")

    reply = signed_in(asker).post(f"{PAGE}bots/ci-bot/profile/", {"about": "word " * 300})

    assert reply.status_code == 400
    assert "the limit is 1,000" in reply.text


def test_a_member_makes_a_bot_whose_profile_names_them(signed_in, asker, client):
    browser = signed_in(asker)
    page = browser.post(f"{PAGE}bots/-/new/", {"username": "ci-bot", "about": "Posts failures"}).url
    key = key_in(browser.post(page, form_on(browser, page, days="never")))

    me = client.get("/api/v1/me/", headers={"Authorization": f"Bearer {key}"}).json()

    assert (me["username"], me["is_bot"], me["owner"], me["expires_at"]) == ("ci-bot", True, "asker", None)
    assert "This is a bot, run by asker." in Document(client.get("/users/ci-bot/")).words
    assert "Runs the bot ci-bot." in Document(client.get("/users/asker/")).words
    assert "ci-bot Bot 1 token" in Document(browser.get(PAGE)).words


@pytest.mark.parametrize(("name", "problem"), [("ASKER", "is taken"), ("two words", "Use letters")])
def test_a_bots_name_is_checked(signed_in, asker, name, problem):
    assert problem in Document(signed_in(asker).post(f"{PAGE}bots/-/new/", {"username": name})).words
    assert User.objects.count() == 1


def test_only_admins_see_other_peoples_bots_tokens(signed_in, asker, moderator, admin, client):
    key = issue_token(owner=make_bot(owner=asker, username="ci-bot"), scopes=["read"])
    issue_token_by_name(name="janitor", scopes=["read"])

    assert "ci-bot Bot run by asker" in Document(signed_in(admin).get(f"{PAGE}bots/")).words
    assert key[:16] in Document(signed_in(admin).get(f"{PAGE}bots/ci-bot/")).words
    assert signed_in(admin).get(f"{PAGE}bots/asker/").status_code == 404
    assert signed_in(moderator).get(f"{PAGE}bots/").status_code == 403
    assert signed_in(moderator).get(f"{PAGE}bots/ci-bot/").status_code == 404
    assert "run by the operator" in Document(client.get("/users/janitor/")).words


def test_an_admin_is_told_that_their_own_token_could_grant_roles(signed_in, admin, moderator):
    def says_so(user, page):
        return "grant roles and manage webhooks" in signed_in(user).get(page).text

    bot = make_bot(owner=admin, username="keeper")

    assert says_so(admin, "/accounts/tokens/")
    assert not says_so(admin, f"/accounts/tokens/bots/{bot.username}/")
    assert not says_so(moderator, "/accounts/tokens/")
