import pytest
from playwright.sync_api import expect

from tests import texts
from tests.forums import eventually

pytestmark = pytest.mark.slow


def test_a_follower_finds_an_answer_in_the_inbox_and_leaves_the_thread(forum, member):
    question_id = forum.ask(texts.MISSING_MODULE, title="Serving stops at an import")
    member.goto(f"/questions/{question_id}/")
    member.get_by_role("button", name="Follow", exact=True).press("Enter")
    expect(member.get_by_role("button", name="Unfollow")).to_be_focused()

    forum.api(f"questions/{question_id}/answers/", {"body": "Install opencv-python."})
    bell = member.get_by_role("link", name="Inbox, 1 unread")
    eventually(lambda: member.goto("/questions/") and bell.count())
    bell.click()
    expect(member.get_by_text("test-bot answered a question")).to_be_visible()
    member.get_by_role("link", name="Serving stops at an import").click()
    expect(member.locator(".post:target")).to_contain_text("Install opencv-python.")

    member.get_by_role("link", name="Inbox", exact=True).click()
    member.get_by_role("link", name="Following").click()
    member.get_by_role("button", name="Unfollow Serving stops").click()
    expect(member.get_by_role("button", name="Follow Serving stops at an import", exact=True)).to_be_visible()
    member.reload()
    expect(member.get_by_text("You follow the threads that you ask")).to_be_visible()
