import re

import pytest
from playwright.sync_api import expect

from tests import texts

pytestmark = pytest.mark.slow

PROMOTE = "User.objects.filter(username='{}').update(role=User.Role.MODERATOR)"


def test_a_moderator_works_the_queue_by_keyboard(new_page, sign_up, forum):
    page = new_page()
    assert forum.run("shell", "-c", PROMOTE.format(sign_up(page))).returncode == 0
    a, b, c, d, e, f = (forum.ask(texts.CHAIN, title=f"Settings, part {number}") for number in range(6))
    for question, other in [(b, a), (d, c), (f, e)]:
        forum.api(f"questions/{question}/suggest-duplicate/", {"other": other})

    def offered(duplicate, target):
        # The script adds the key, so that its keys work from then on.
        expect(page.locator(".decide .primary")).to_have_text(
            re.compile(f"^Merge #{duplicate} into #{target}M$")
        )

    def merged_into(question):
        return forum.api(f"questions/{question}/")["merged_into"]

    page.goto("/moderation/duplicates/")
    offered(b, a)
    sent = []
    page.on("request", lambda request: request.is_navigation_request() and sent.append(request.url))
    page.get_by_label("Reason").press_sequentially("mrsn")
    for keys in ("Enter", "Escape", "Control+m", "Alt+m", "Meta+m", "Shift+M"):
        page.keyboard.press(keys)
    page.dispatch_event("body", "keydown", {"key": "m", "repeat": True})
    expect(page.get_by_label("Reason")).to_have_value("mrsn")

    page.keyboard.press("s")
    offered(a, b)
    assert sent == [f"{forum.url}/moderation/duplicates/{a}/into/{b}/"]

    page.keyboard.press("m")
    offered(d, c)
    assert merged_into(a) == b

    page.keyboard.press("u")
    expect(page.get_by_text("They stay out of the queue.")).to_be_visible()
    offered(d, c)
    assert merged_into(a) is None

    page.keyboard.press("n")
    offered(f, e)

    page.keyboard.press("r")
    expect(page.get_by_role("button", name="Undo").locator("kbd")).to_have_text("U")
    page.keyboard.press("u")
    offered(f, e)

    page.keyboard.press("r")
    page.get_by_role("button", name="Undo").wait_for()
    page.get_by_role("link", name="the pairs that you skipped").click()
    offered(d, c)
    page.keyboard.press("m")
    expect(page.get_by_text(f"Merged #{d} into #{c}.")).to_be_visible()
