import pytest
from playwright.sync_api import expect

from tests.images import saved, screenshot

pytestmark = pytest.mark.slow

WIDE = saved(screenshot((1600, 300)))
SEND = """([type, content]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(content)], "image.png", {type: "image/png"}));
    const event = type === "paste"
        ? new ClipboardEvent(type, {clipboardData: data, bubbles: true, cancelable: true})
        : new DragEvent(type, {dataTransfer: data, bubbles: true, cancelable: true});
    document.querySelector("textarea").dispatchEvent(event);
}"""


def test_a_screenshot_is_chosen_posted_and_removed_on_a_phone(member, new_page):
    member.set_viewport_size({"width": 390, "height": 800})
    member.goto("/questions/ask/")
    member.get_by_label("Title").fill("Training stops, as pictured")
    with member.expect_file_chooser() as choosing:
        member.get_by_role("button", name="Add a file or image").click()
    choosing.value.set_files({"name": "shot.png", "mimeType": "image/png", "buffer": WIDE})
    expect(member.get_by_text("please paste that as text too")).to_be_visible()

    member.get_by_role("button", name="Post question").click()

    expect(member.get_by_text("Is the error in your image?")).to_be_visible()
    assert member.evaluate("document.documentElement.scrollWidth") == 390
    visitor = new_page()
    visitor.goto(member.url)
    expect(visitor.locator(".post img")).to_have_js_property("naturalWidth", 1600)

    member.get_by_role("link", name="Images").click()
    member.get_by_role("link", name="Remove").click()
    member.get_by_role("button", name="Remove for good").click()
    expect(member.get_by_text("The image is erased")).to_be_visible()
    visitor.reload()
    expect(visitor.locator(".post img")).to_have_js_property("naturalWidth", 260)  # the note in its place


def test_pasted_and_dropped_images_are_previewed_but_not_diagnosed(member):
    member.evaluate(SEND, ["paste", list(WIDE)])
    expect(member.get_by_role("alert")).to_contain_text("An image cannot be diagnosed")

    member.goto("/questions/ask/")
    member.get_by_role("button", name="Preview").click()
    member.evaluate(SEND, ["paste", list(WIDE)])
    member.evaluate(SEND, ["drop", list(WIDE)])

    expect(member.locator(".preview img")).to_have_count(2)
    expect(member.locator(".preview img").last).to_have_js_property("naturalWidth", 1600)
