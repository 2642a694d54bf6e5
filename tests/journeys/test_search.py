import pytest
from playwright.sync_api import expect

from tests import texts

pytestmark = pytest.mark.slow

ERROR = "LedgerError: the shard map holds {} entries and names no owner"


def test_the_ask_form_suggests_as_one_types(forum, new_page):
    forum.report(forum.ask(ERROR.format(12), title="Sharded checkpoint has no owner"))
    page = new_page()
    page.goto("/questions/ask/")
    suggestions = page.get_by_role("complementary", name="Similar threads")

    page.get_by_label("Title").press_sequentially("no owner for my sharded checkpoint")
    expect(suggestions.get_by_role("link")).to_have_text(["Sharded checkpoint has no owner"])

    page.get_by_label("Title").fill("Which cafe is open late?")
    expect(suggestions).to_contain_text("No thread is close")

    page.get_by_label("Details").fill(ERROR.format(7))
    expect(suggestions).to_contain_text("Same error")


def test_a_traceback_pasted_into_the_header_keeps_its_lines_and_finds_its_thread(member):
    page = member
    paste = "INFO [rank0] ready\n" * 1000 + texts.shape_error(got=5)
    page.evaluate("text => navigator.clipboard.writeText(text)", paste)

    page.keyboard.press("/")
    page.keyboard.press("ControlOrMeta+v")

    expect(page.locator(".results li").first).to_contain_text("Same error")
    expect(page.get_by_label("Words, a phrase or a traceback")).to_have_value(paste)

    state, version = (page.get_by_label(name).bounding_box() for name in ("State", "Version"))
    assert state["height"] == version["height"]

    page.get_by_label("Version").fill("torch<0.1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No thread is close to this.")).to_be_visible()
