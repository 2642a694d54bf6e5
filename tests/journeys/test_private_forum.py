"""A team's forum with everything turned on, in real processes, against providers on loopback."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests import texts
from tests.forums import UNSTUCK, Forum, eventually
from tests.journeys import inspection
from tests.signing_in.providers import GitHub, Oidc
from tests.signing_in.steps import app_code, code_in

pytestmark = pytest.mark.slow
RULES = {"PRIVATE": "on", "SIGN_UP_DOMAINS": "example.org", "MFA": "moderators", "OIDC_NAME": "Lab ID"}


@pytest.fixture(scope="module")
def providers():
    with Oidc.running() as oidc, GitHub() as github:
        yield oidc, github


@pytest.fixture(scope="module")
def forum(browser, installed_programs, providers):
    variables = RULES | providers[0].variables | providers[1].variables
    with Forum(**{f"UNSTUCK_{name}": value for name, value in variables.items()}) as forum:
        yield forum.start()


def press(page, name):
    page.locator("main").get_by_role("button", name=name).click()


def arrive(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)


def inspect(page, heading):
    arrive(page, heading)
    assert inspection.faults_of(page) == []


def test_the_first_admin_verifies_sets_up_a_second_factor_and_invites_a_guest(forum, new_page, providers):
    page = new_page()
    inspect(page, "Sign in")
    page.goto(forum.link("/setup/"))
    page.get_by_label("Username").fill("first")
    page.get_by_label("Email").fill("first@example.org")
    page.get_by_label("Password").fill(texts.PASSWORD)
    press(page, "Create admin account")

    inspect(page, "Verify your address")
    eventually(lambda: "asks for it" in forum.output)
    page.get_by_label("Code").fill(code_in(forum.output))
    press(page, "Verify")
    inspect(page, "Set up an authenticator app")
    assert page.locator("img.qr").evaluate("image => image.naturalWidth") > 0
    page.get_by_label("Authenticator code").fill(app_code(page.locator("#totp-key").inner_text()))
    press(page, "Turn on")
    inspect(page, "Recovery codes")
    spare = page.locator(".codes code").first.inner_text()

    page.goto("/accounts/logout/")
    press(page, "Sign out")
    providers[0].know("first", "first@example.org")
    page.goto("/accounts/security/")
    press(page, "Continue with Lab ID")
    page.get_by_placeholder("sub").fill("first")
    page.get_by_role("button", name="Authorize").click()
    inspect(page, "Your second factor")
    page.get_by_label("Code").fill(spare)
    press(page, "Sign in")
    inspect(page, "Security")
    expect(page.get_by_role("button", name="Disconnect Lab ID")).to_be_visible()

    page.goto("/moderation/invitations/")
    page.get_by_label("Note").fill("A guest from another lab")
    press(page, "Invite")
    expect(page.locator("#new-link")).to_be_visible()
    inspect(page, "Invitations")
    guest = new_page()
    guest.goto(page.locator("#new-link").inner_text())
    inspect(guest, "Sign up")
    providers[1].know(2, "guest@elsewhere.org")
    press(guest, "Continue with GitHub")
    inspect(guest, "Choose a username")
    press(guest, "Sign up")
    expect(guest.get_by_role("link", name="user2", exact=True)).to_be_visible()

    page.goto("/moderation/members/user2/")
    press(page, "Deactivate")
    expect(page.get_by_role("button", name="Reactivate")).to_be_visible()
    guest.goto("/questions/")
    press(guest, "Continue with GitHub")
    inspect(guest, "This account is deactivated")


def test_a_colleague_joins_with_github_and_no_javascript(new_page, providers):
    providers[1].know(3, "ada@example.org")
    page = new_page(java_script_enabled=False)

    page.goto("/tags/")
    press(page, "Continue with GitHub")
    arrive(page, "Choose a username")
    press(page, "Sign up")

    expect(page).to_have_url(re.compile(r"\d/tags/$"))


def test_the_terminal_commands_say_that_the_forum_is_private_and_work_with_a_token(forum, tmp_path):
    def unstuck(*arguments, given="", **variables):
        environment = forum.environment | {"XDG_CONFIG_HOME": str(tmp_path), **variables}
        done = subprocess.run(
            [*UNSTUCK, *arguments], input=given, capture_output=True, text=True, env=environment
        )
        return " ".join((done.stdout + done.stderr).split())

    for command in (["search", "nccl"], ["run", "--", UNSTUCK[0], "-c", "{}['key']"]):
        said = unstuck(*command, UNSTUCK_FORUM=forum.url)
        assert "This forum is private" in said
        assert f"unstuck login {forum.url}" in said
    assert "not valid" in unstuck("login", forum.url, given="a-guess")
    assert "Logged in" in unstuck("login", forum.url, given=forum.token)
    forum.report(forum.ask("It hangs in nccl.", title="Training hangs in nccl"))
    assert "Training hangs" in unstuck("search", "nccl")
