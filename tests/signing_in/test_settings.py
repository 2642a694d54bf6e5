import pytest

from unstuck.home import SetupError

OIDC = {"OIDC_URL": "https://id.example.org/", "OIDC_CLIENT_ID": "forum", "OIDC_CLIENT_SECRET": "hush"}


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"PRIVATE": "members"}, "UNSTUCK_PRIVATE"),
        ({"SIGN_UP": "closed"}, "open or invitation"),
        ({"MFA": "required"}, "optional, moderators or everyone"),
        ({"SIGN_UP_DOMAINS": "*.example.org"}, "UNSTUCK_SIGN_UP_DOMAINS"),
        ({"SIGN_UP_DOMAINS": "ada@example.org"}, "UNSTUCK_SIGN_UP_DOMAINS"),
        ({"SIGN_UP_DOMAINS": "example.org", "SIGN_UP": "open"}, "lets in any address"),
        ({"SIGN_UP_DOMAINS": "example.org", "VERIFY_EMAIL": "off"}, "needs verified addresses"),
        ({"PASSWORDS": "off"}, "no way to sign in"),
        ({"GITHUB_CLIENT_ID": "app"}, "UNSTUCK_GITHUB_CLIENT_SECRET is missing"),
        (OIDC | {"OIDC_URL": ""}, "UNSTUCK_OIDC_URL is missing"),
        (OIDC | {"OIDC_URL": "http://id.example.org"}, "UNSTUCK_OIDC_URL must"),
        (OIDC | {"OIDC_URL": "https://[id"}, "UNSTUCK_OIDC_URL must"),
    ],
)
def test_a_wrong_value_stops_the_forum_with_one_line(configure, variables, named):
    with pytest.raises(SetupError, match=named) as refusal:
        configure(**variables)

    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("variables", "is_open", "verifies"),
    [
        ({}, True, False),
        ({"PRIVATE": "on"}, False, False),
        ({"PRIVATE": "on", "SIGN_UP": "open"}, True, False),
        ({"SIGN_UP_DOMAINS": "@Example.org"}, False, True),
        ({"VERIFY_EMAIL": "on"}, True, True),
    ],
)
def test_each_default_follows_from_what_is_set(configure, settings, variables, is_open, verifies):
    configure(**variables)

    assert (is_open, verifies) == (settings.SIGN_UP_IS_OPEN, settings.VERIFY_EMAIL)


def test_turning_things_on_changes_no_table(configure, settings):
    apps = settings.ACCOUNT_APPS

    configure(**OIDC, GITHUB_CLIENT_ID="app", GITHUB_CLIENT_SECRET="hush", MFA="everyone", PASSWORDS="off")

    assert apps == settings.ACCOUNT_APPS
    assert "GITHUB_URL" not in settings.SOCIALACCOUNT_PROVIDERS["github"]  # github.com has its API elsewhere
