from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from forum.actions.tokens import find_token
from forum.models import Token, User

pytestmark = pytest.mark.django_db
QUESTION = {"title": "T", "body": "B"}


def token(*arguments):
    output = StringIO()
    call_command("token", *arguments, stdout=output)
    return output.getvalue()


def test_the_command_prints_only_a_token_and_makes_a_bot():
    key, rest = token("ci-bot").split("\n")

    found = find_token(key)
    assert rest == ""
    assert (found.owner.username, found.owner.kind, found.scopes) == ("ci-bot", "bot", ["read", "write"])
    assert not found.owner.is_moderator
    assert key[-40:] not in str(Token.objects.values().get())


def test_a_bot_gets_the_role_that_its_scopes_need_and_a_person_does_not(asker):
    token("janitor", "--scopes", "read,write,moderate")
    assert User.objects.get(username="janitor").is_moderator

    with pytest.raises(CommandError, match="not a moderator"):
        token("asker", "--scopes", "moderate")


@pytest.mark.parametrize(
    "arguments",
    [["two words"], ["bot", "--scopes", "everything"], ["bot", "--days", "0"], ["bot", "--owner", "nobody"]],
)
def test_the_command_refuses_nonsense(arguments):
    with pytest.raises(CommandError):
        token(*arguments)
    assert not User.objects.exists()


@pytest.mark.parametrize(
    "header", ["", "Bearer", "Bearer wrong", "Bearer é\0", "Bearer {prefix}_" + "a" * 40]
)
def test_writing_needs_a_valid_token(api, header):
    prefix = token("ci-bot").rpartition("_")[0]

    reply = api().post("/api/v1/questions/", QUESTION, HTTP_AUTHORIZATION=header.format(prefix=prefix))

    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


def test_a_browsers_session_cannot_write_to_the_api(asker, signed_in):
    assert signed_in(asker).post("/api/v1/questions/", QUESTION, "application/json").status_code == 401


def test_a_read_token_cannot_write_but_can_triage(api, asker):
    client = api(asker, scopes=["read"])

    assert client.post("/api/v1/questions/", QUESTION).json()["error"]["message"].endswith("write scope.")
    assert client.post("/api/v1/triage/", QUESTION).status_code == 200


def test_a_moderators_token_moderates_only_with_that_scope(api, answer, moderator):
    url = f"/api/v1/answers/{answer.pk}/accept/"

    assert api(moderator).post(url).status_code == 403
    assert api(moderator, scopes=["write", "moderate"]).post(url).status_code == 200


def test_a_deactivated_accounts_token_stops_working(api, asker):
    client = api(asker)
    User.objects.update(is_active=False)

    assert client.post("/api/v1/questions/", QUESTION).status_code == 401


def test_revoking_ends_only_that_accounts_tokens():
    leaked, other = token("ci-bot").strip(), token("chat-bot").strip()

    assert token("ci-bot", "--revoke") == "Tokens revoked: 1\n"
    assert find_token(leaked) is None
    assert find_token(other) is not None


def test_the_command_gives_a_bot_an_owner_and_a_token_an_end(asker, helper):
    found = find_token(token("ci-bot", "--owner", "asker", "--days", "7").strip())

    assert (found.owner.owner, (found.expires_at - timezone.now()).days) == (asker, 6)
    for arguments, problem in [
        (["ci-bot", "--owner", "helper"], "belongs to asker"),
        (["helper", "--owner", "asker"], "not a bot"),
        (["ci-bot", "--scopes", "moderate"], "asker is not a moderator"),
    ]:
        with pytest.raises(CommandError, match=problem):
            token(*arguments)


def test_a_bot_that_the_operator_hands_over_comes_down_to_its_owners_role(asker):
    earlier = token("janitor", "--scopes", "moderate").strip()

    token("janitor", "--owner", "asker")

    assert find_token(earlier).owner.role == User.Role.MEMBER


def test_an_expired_token_is_told_so(api, asker):
    client = api(asker)
    Token.objects.update(expires_at="2020-02-03T00:00Z")

    reply = client.get("/api/v1/questions/")

    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")
    assert "expired on 2020-02-03" in reply.json()["error"]["message"]


@pytest.mark.parametrize(("minutes", "is_noted"), [(None, True), (1, False), (6, True)])
def test_a_tokens_use_is_noted_now_and_then(api, asker, minutes, is_noted):
    client, earlier = api(asker), minutes and timezone.now() - timedelta(minutes=minutes)
    Token.objects.update(last_used_at=earlier)

    client.get("/api/v1/me/")

    assert (Token.objects.get().last_used_at != earlier) == is_noted


def test_me_gives_the_role_that_the_token_acts_with(api, moderator):
    def me(*scopes):
        reply = api(moderator, scopes).get("/api/v1/me/").json()
        return reply["username"], reply["role"], reply["scopes"], reply["can_write"]

    assert me("write") == ("moderator", "member", ["write"], True)
    assert me("moderate", "read") == ("moderator", "moderator", ["read", "moderate"], False)
    assert api().get("/api/v1/me/").status_code == 401
