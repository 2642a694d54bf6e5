"""Reading, asking, answering, voting and moderating with nothing but keys, with scripts and without."""

import pytest
from playwright.sync_api import expect

from tests import texts
from tests.journeys import awkward

pytestmark = pytest.mark.slow

MOST_STOPS = 150
FOCUS = """(wanted) => {
    const focused = document.activeElement;
    const isMarked = getComputedStyle(focused).outlineStyle !== "none" && focused.offsetWidth > 1;
    const unmarked = focused !== document.body && !isMarked && focused.outerHTML;
    return { isThere: focused === wanted, unmarked };
}"""
MAKE_MODERATOR = """
from forum.models import User
User.objects.filter(username={!r}).update(role=User.Role.MODERATOR)
"""


def tab_to(control):
    """Every stop on the way must show that it has the focus."""
    control.page.wait_for_load_state()
    element = control.element_handle()
    for _ in range(MOST_STOPS):
        control.page.keyboard.press("Tab")
        focus = element.evaluate(FOCUS)
        assert not focus["unmarked"]
        if focus["isThere"]:
            return
    pytest.fail(f"Tab does not reach {control}")


def press(control):
    tab_to(control)
    control.page.keyboard.press("Enter")


def write(field, text):
    tab_to(field)
    field.page.keyboard.insert_text(text)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def expect_heading(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without scripts"])
def test_a_thread_is_asked_found_answered_voted_on_and_moderated_by_keyboard(
    forum, new_page, sign_up, scripts
):
    asker, helper = new_page(java_script_enabled=scripts), new_page(java_script_enabled=scripts)
    title = f"Only keys for {sign_up(asker)}"
    promoted = forum.run("shell", "--command", MAKE_MODERATOR.format(sign_up(helper)))
    assert promoted.returncode == 0, promoted.stderr

    press(link(asker, "Ask"))
    expect_heading(asker, "Ask a question")
    write(asker.get_by_label("Title"), title)
    write(asker.get_by_label("Details"), texts.CHAIN)
    press(button(asker, "Post question"))
    expect_heading(asker, title)
    forum.report(asker.url.split("/")[4])

    write(helper.get_by_role("searchbox"), f'"{title}"')
    helper.keyboard.press("Enter")
    press(link(helper, title))
    expect(helper.locator(".banner")).to_contain_text("the settings are incomplete")
    press(helper.get_by_text("Raw text"))
    expect(helper.locator(".tb-raw pre")).to_be_visible()
    press(button(helper, "Vote up"))
    expect(button(helper, "Vote up")).to_have_attribute("aria-pressed", "true")
    write(helper.get_by_label("Your answer"), "Set batch_size.")
    press(button(helper, "Post answer"))
    expect(helper.locator(".post.answer")).to_be_visible()

    asker.reload()
    press(button(asker, "✓ Accept this answer"))
    expect(asker.locator(".post.accepted")).to_contain_text("Set batch_size.")
    press(link(asker.locator(".post.answer"), "Comment"))
    expect(asker.get_by_label("Your comment")).to_be_visible()
    write(asker.get_by_label("Your comment"), "Buy my graphics cards")
    press(button(asker, "Post comment"))
    expect(asker.locator(".comments")).to_be_visible()

    helper.reload()
    press(helper.locator(".comments summary"))
    press(link(helper.locator(".comments"), "Hide"))
    press(button(helper, "Hide"))
    expect(helper.locator(".comments .deleted")).to_be_visible()
    press(helper.locator(".thread-head summary"))
    press(button(helper, "Lock against all writing"))
    expect(helper.locator(".thread-state")).to_contain_text("Locked")


def test_the_first_stop_skips_the_header(new_page):
    page = new_page()

    page.keyboard.press("Tab")
    expect(link(page, "Skip to content")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")

    expect(page.get_by_label("Your error")).to_be_focused()


def test_the_focus_is_never_lost_when_a_thread_changes_in_place(forum, member):
    question = forum.ask(f"With torch 2.3.0:\n{texts.MISSING_MODULE}\n\n{awkward.CODE}", "Keys stay put")
    forum.report(question)
    member.goto(f"/questions/{question}/")
    chip = member.locator(".chip").first

    press(chip.locator("summary"))
    expect(chip.locator(".popup")).to_be_visible()
    member.keyboard.press("Escape")
    expect(chip.locator(".popup")).to_be_hidden()
    expect(chip.locator("summary")).to_be_focused()

    member.keyboard.press("Enter")
    press(button(member, "Vote up"))
    expect(chip.locator(".popup")).to_be_hidden()
    expect(button(member, "Vote up")).to_have_attribute("aria-pressed", "true")
    expect(button(member, "Vote up")).to_be_focused()

    expect(member.locator(".post .code pre")).to_have_attribute("tabindex", "0")
    press(link(member, "Comment"))
    expect(member.get_by_label("Your comment")).to_be_focused()
    press(link(member, "Cancel"))
    expect(link(member, "Comment")).to_be_focused()


def test_opening_a_chip_closes_a_menu(member):
    member.goto("/questions/ask/")
    member.get_by_label("Details").fill(f"With torch 2.3.0:\n{texts.CHAIN}")
    button(member, "Post question").click()
    expect(member.locator(".banner")).to_be_visible()
    expect(member.locator("[data-pending]")).to_have_count(0)

    press(member.locator(".menu summary"))
    expect(member.locator(".sheet")).to_be_visible()
    member.locator(".chip summary").first.click()

    expect(member.locator(".chip .popup").first).to_be_visible()
    expect(member.locator(".sheet")).to_be_hidden()


def test_a_screen_reader_hears_of_similar_threads(new_page):
    page = new_page()
    page.goto("/questions/ask/")

    page.get_by_label("Details").fill(texts.SHAPE_ERROR)

    expect(page.locator("[aria-live]#announcements")).to_contain_text("Similar threads")
