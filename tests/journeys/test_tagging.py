import pytest
from playwright.sync_api import expect

from tests import texts

pytestmark = pytest.mark.slow


def test_the_asker_tags_and_retags_by_keyboard_without_a_reload(member):
    page = member
    page.goto("/questions/ask/")
    page.get_by_label("Details").fill(texts.shape_error(got=77))
    tags = page.get_by_role("combobox", name="Tags")
    tags.press_sequentially("mine skl")
    expect(page.get_by_role("option")).to_have_text(["scikit-learn for sklearn"])
    tags.press("ArrowDown")
    expect(tags).to_have_attribute("aria-activedescendant", page.get_by_role("option").get_attribute("id"))
    tags.press("Enter")
    expect(tags).to_have_value("mine scikit-learn ")
    page.get_by_role("button", name="Post question").click()
    shown = page.locator("#thread-tags .tag")
    expect(shown).to_have_text(["mine", "scikit-learn", "torch"])

    page.evaluate("window.sameLoad = true")
    edit = page.get_by_role("link", name="Edit tags")
    edit.press("Enter")
    expect(tags).to_be_focused()
    tags.press_sequentially("tf")
    expect(page.get_by_role("listbox")).to_be_visible()
    tags.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    tags.fill("torch tf a/b")
    page.get_by_role("checkbox", name="shape").first.check()
    tags.press("Enter")
    expect(page.get_by_text("“a/b” cannot be a tag")).to_be_visible()
    tags.fill("torch tf")
    tags.press("Enter")

    expect(shown).to_have_text(["torch", "tensorflow", "shape"])
    expect(edit).to_be_focused()
    assert page.evaluate("window.sameLoad")
