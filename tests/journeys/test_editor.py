import json

import pytest
from playwright.sync_api import expect

from forum import limits
from tests import texts

pytestmark = pytest.mark.slow

DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(content)], name));
    const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
    document.querySelector("textarea").dispatchEvent(drop);
}"""


@pytest.fixture
def editor(member):
    member.goto("/questions/ask/")
    return member.get_by_label("Details")


def test_a_draft_survives_a_reload_and_signing_up_and_goes_once_posted(new_page, sign_up):
    page = new_page()
    page.goto("/questions/ask/")
    page.get_by_label("Title").fill("A draft")
    page.get_by_label("Details").fill("Half\nwritten")

    page.reload()
    expect(page.get_by_label("Details")).to_have_value("Half\nwritten")
    sign_up(page)
    expect(page.get_by_label("Title")).to_have_value("A draft")

    page.get_by_role("button", name="Post question").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("A draft")
    page.get_by_role("link", name="Ask", exact=True).click()
    expect(page.get_by_role("button", name="Add a file")).to_be_visible()
    expect(page.get_by_label("Details")).to_be_empty()


def test_a_comments_draft_comes_back_after_a_reload(member, forum):
    member.goto(f"/questions/{forum.ask('Anyone?')}/")
    member.get_by_role("link", name="Comment").click()
    member.get_by_label("Your comment").fill("Not finished")

    member.reload()

    expect(member.get_by_label("Your comment")).to_have_value("Not finished")


def test_a_double_click_posts_once(member, editor):
    editor.fill("Clicked twice")
    member.get_by_role("button", name="Post question").dblclick()
    expect(member.get_by_role("heading", level=1)).to_have_text("Clicked twice")

    member.goto("/questions/")
    expect(member.get_by_role("link", name="Clicked twice")).to_have_count(1)


def test_the_preview_follows_the_typing_and_a_traceback_copies_exactly(member, editor):
    editor.fill("I tried:\n- this")
    member.get_by_role("button", name="Preview").click()
    expect(member.locator(".preview li")).to_have_text("this")

    editor.fill(f"I get this:\n{texts.SHAPE_ERROR}")
    expect(member.locator(".preview .frames.own").last).to_contain_text("x = self.fc(x)")
    member.get_by_role("button", name="Copy").click()
    expect(member.get_by_role("button", name="Copied")).to_be_visible()
    assert member.evaluate("navigator.clipboard.readText()") == texts.SHAPE_ERROR


def test_a_dropped_log_is_inserted(member, editor):
    editor.fill("From PowerShell:")

    member.evaluate(DROP, ["run.log", list(texts.MISSING_MODULE.encode("utf-16"))])

    expect(editor).to_have_value(f"From PowerShell:\n\n```\n{texts.MISSING_MODULE}\n```\n")


def test_a_dropped_notebook_inserts_only_its_failing_cell(member, editor):
    failure = {"output_type": "error", "ename": "NameError", "evalue": "", "traceback": ["NameError: no lr"]}
    cells = [
        {"cell_type": "code", "source": ["works = 1"], "outputs": []},
        {"cell_type": "code", "source": ["print(lr)"], "outputs": [failure]},
    ]

    member.evaluate(DROP, ["run.ipynb", list(json.dumps({"cells": cells}).encode())])

    expect(editor).not_to_be_empty()
    assert "print(lr)" in editor.input_value()
    assert "NameError: no lr" in editor.input_value()
    assert "works" not in editor.input_value()


def test_too_long_a_text_is_refused_at_once_and_kept(member, editor):
    editor.evaluate("(box, length) => box.value = 'x'.repeat(length)", limits.BODY + 1)

    member.get_by_role("button", name="Post question").click()

    expect(member.get_by_role("alert")).to_contain_text("500,001 characters, and the limit is 500,000")
    assert len(editor.input_value()) == limits.BODY + 1


def test_details_added_to_a_paste_survive_a_reload_and_leave_another_draft_alone(member, editor):
    editor.fill("An unrelated draft")
    member.goto("/")
    member.get_by_label("Your error").fill(texts.CHAIN)
    member.get_by_role("button", name="Diagnose").click()
    member.get_by_role("button", name="Add details first").click()
    expect(member.get_by_role("button", name="Add a file")).to_be_visible()
    editor.fill(f"More details.\n\n{texts.CHAIN}")

    member.reload()
    expect(editor).to_have_value(f"More details.\n\n{texts.CHAIN}")
    member.get_by_role("button", name="Post question").click()
    expect(member.locator(".post")).to_contain_text("More details.")

    member.goto("/questions/ask/")
    expect(editor).to_have_value("An unrelated draft")


def test_the_preview_and_suggestions_wait_out_a_limit_and_then_catch_up(new_page):
    page = new_page()
    page.goto("/questions/ask/")
    refused = set()

    def refuse(route):
        refused.add(route.request.url)
        route.fulfill(status=429, headers={"Retry-After": "1"}, json={"error": {"message": "Wait a second."}})

    page.route("/editor/*/", refuse)
    page.get_by_label("Details").fill(texts.SHAPE_ERROR)
    with page.expect_response("/editor/similar/"):
        page.get_by_label("Title").fill("Shapes")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".preview")).to_have_text("Wait a second.")
    page.unroute("/editor/*/")

    expect(page.locator(".preview")).to_contain_text("mat1 and mat2")
    expect(page.locator("#suggestions")).to_contain_text("Same error")
    assert len(refused) == 2


@pytest.mark.parametrize("by_its_own_page", [False, True])
def test_signing_out_erases_the_drafts(member, editor, by_its_own_page):
    editor.fill("Not for the next person at this desk")
    member.locator(".top .name").click()
    if by_its_own_page:
        member.goto("/accounts/logout/")
    member.wait_for_load_state()
    assert member.evaluate("localStorage.length") == 1

    member.get_by_role("button", name="Sign out").click()

    expect(member.get_by_role("link", name="Sign in")).to_be_visible()
    assert member.evaluate("localStorage.length") == 0
