import pytest
from playwright.sync_api import expect

from tests import texts
from tests.forums import eventually

pytestmark = pytest.mark.slow


def test_the_printed_link_makes_the_first_admin_once(new_page, forum):
    page = new_page()
    page.goto(forum.link("/setup/"))
    page.get_by_label("Username").fill("first-admin")
    page.get_by_label("Email").fill("admin@example.org")
    page.get_by_label("Password").fill(texts.PASSWORD)
    page.get_by_role("button", name="Create admin account").click()
    expect(page.get_by_text("You are this forum's admin.")).to_be_visible()

    assert new_page().goto(forum.link("/setup/")).status == 410


def test_a_forgotten_password_is_reset_through_the_log(new_page, sign_up, forum):
    page = new_page()
    name = sign_up(page)
    page.get_by_role("link", name=name).click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Sign in").click()
    page.get_by_role("link", name="Forgot your password?").click()
    page.get_by_label("Email").fill(f"{name}@example.org")
    page.get_by_role("button", name="Send the link").click()

    eventually(lambda: f"Mail to {name}@example.org" in forum.output)
    page.goto(forum.link("/accounts/password/reset/key/"))
    for box in page.get_by_label("New Password").all():
        box.fill("another long phrase")
    page.get_by_role("button", name="Change Password").click()

    page.locator("main").get_by_role("link", name="Sign in").click()
    page.get_by_label("Username or email").fill(name)
    page.get_by_label("Password").fill("another long phrase")
    page.get_by_role("button", name="Sign In").click()
    expect(page.get_by_role("link", name=name)).to_be_visible()
