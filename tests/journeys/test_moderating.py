"""A moderator's morning, on a forum of its own that holds imported threads."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests import texts
from tests.forums import Forum

pytestmark = pytest.mark.slow

QUOTA_ERROR = """\
Traceback (most recent call last):
  File "/srv/jobs/{job}.py", line 12, in <module>
    store.reserve(size)
ScratchQuotaError: the scratch volume has no room for {size} more blocks"""
QUOTA_FIX = "Run `scratch-tidy --older-than 7d`, and submit the job again."


def thread(name, title, body, *answers, day):
    return {
        "id": name,
        "title": title,
        "body": body,
        "tags": ["imported"],
        "created": f"2024-03-{day:02}T09:00:00Z",
        "url": f"https://old.example.org/t/{name}",
        "answers": [{"body": answer, "accepted": True} for answer in answers],
    }


THREADS = [
    thread("head", "Classifier head does not fit", texts.SHAPE_ERROR, "Give it 512 inputs.", day=1),
    thread("layer", "Classifier head does not fit my data", texts.shape_error(got=64), day=2),
    thread("serve", "Serving stops at once", texts.MISSING_MODULE, day=3),
    thread("video", "Which package reads video?", f"I only need a name.\n\n{texts.MISSING_MODULE}", day=4),
    thread("quota", "Job dies while staging", QUOTA_ERROR.format(job="stage", size=400), QUOTA_FIX, day=5),
]


@pytest.fixture(scope="module")
def forum(browser, installed_programs):
    with Forum() as forum:
        file = forum.folder / "threads.jsonl"
        file.write_text("".join(f"{json.dumps(each)}\n" for each in THREADS))
        imported = forum.start().run("import", file)
        assert imported.returncode == 0, imported.stderr
        yield forum


def open_thread(page, title):
    page.get_by_role("searchbox").fill(f'"{title}"')
    page.keyboard.press("Enter")
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)


def retag(page):
    open_thread(page, "Job dies while staging")
    page.get_by_role("link", name="Edit tags").click()
    page.get_by_role("combobox", name="Tags").fill("cluster pytorch")
    page.get_by_role("button", name="Save tags").click()
    expect(page.locator("#thread-tags .tag")).to_have_text(["cluster", "torch"])


def merge_and_undo(page, visitor):
    page.get_by_role("link", name="Moderate").click()
    merge = page.get_by_role("button", name=re.compile("^Merge #"))
    expect(merge.locator("kbd")).to_have_text("M")
    expect(page.get_by_text("Give it 512 inputs.").first).to_be_visible()
    old_link = page.get_by_role("link", name="Classifier head does not fit my data").first.get_attribute(
        "href"
    )
    page.keyboard.press("m")

    expect(page.get_by_role("button", name="Undo").locator("kbd")).to_have_text("U")
    visitor.goto(old_link)
    expect(visitor.get_by_role("heading", level=1)).to_have_text("Classifier head does not fit")
    expect(visitor.get_by_text("Classifier head does not fit my data").first).to_be_visible()

    page.keyboard.press("u")
    expect(page.get_by_text("They stay out of the queue.")).to_be_visible()
    visitor.goto(old_link)
    expect(visitor.get_by_role("heading", level=1)).to_have_text("Classifier head does not fit my data")
    expect(visitor.locator(".post.answer")).to_have_count(0)


def reject(page):
    expect(page.get_by_role("link", name="Which package reads video?").first).to_be_visible()
    expect(page.get_by_role("button", name="Reject").locator("kbd")).to_have_text("R")
    page.keyboard.press("r")
    expect(page.get_by_text("No pair is waiting.")).to_be_visible()


def teach(page, visitor):
    open_thread(page, "Job dies while staging")
    page.get_by_role("link", name="Teach as a known cause").click()
    page.get_by_label("Title").fill("The scratch volume is full")
    page.get_by_role("button", name="Teach this cause").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The scratch volume is full")

    visitor.goto("/")
    visitor.get_by_label("Your error").fill(QUOTA_ERROR.format(job="export", size=7))
    visitor.get_by_role("button", name="Diagnose").click()
    expect(visitor.locator(".cause").first).to_contain_text("The scratch volume is full")
    expect(visitor.locator(".cause").first).to_contain_text("scratch-tidy --older-than 7d")


def spam(spammer, reader):
    open_thread(spammer, "Serving stops at once")
    spammer.get_by_label("Your answer").fill("Cheap graphics cards, today only.")
    spammer.get_by_role("button", name="Post answer").click()
    expect(spammer.locator(".post.answer")).to_have_count(1)
    spammer.goto("/questions/ask/")
    spammer.get_by_label("Details").fill("Cheap graphics cards for all of you")
    spammer.get_by_role("button", name="Post question").click()
    expect(spammer.locator(".post.question")).to_have_count(1)

    open_thread(reader, "Serving stops at once")
    reader.locator(".post.answer").get_by_role("link", name="Flag").click()
    reader.get_by_label("Spam").check()
    reader.get_by_role("button", name="Send to the moderators").click()
    expect(reader.locator(".notice.success")).to_be_visible()


def clear_the_spammer(page, visitor):
    page.get_by_role("link", name="Moderate").click()
    page.get_by_role("link", name="Flags").click()
    page.get_by_role("link", name="Remove spammer").click()
    page.get_by_role("button", name="Remove and suspend").click()
    expect(page.get_by_role("button", name="Undo the removal")).to_be_visible()

    visitor.goto("/questions/")
    expect(visitor.locator(".rows > li")).to_have_count(len(THREADS))
    open_thread(visitor, "Serving stops at once")
    expect(visitor.get_by_text("Cheap graphics cards")).to_have_count(0)


def add_a_webhook_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/moderation/webhooks/add/")
    page.get_by_label("Address").fill("http://127.0.0.1/refused")
    page.get_by_role("button", name="Add the webhook").click()

    expect(page.get_by_role("link", name="Webhooks", exact=True)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Withdrawn")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied", exact=True)).to_be_visible()


def test_a_moderators_morning(forum, new_page, sign_up):
    admin, page, spammer, reader = new_page(), new_page(), new_page(), new_page()
    sign_up(admin)
    admin.goto(forum.link("/setup/"))
    admin.locator("main").get_by_role("button").click()
    moderator = sign_up(page)
    admin.goto(f"/moderation/members/{moderator}/")
    admin.get_by_label("Role").select_option(label="Moderator")
    admin.get_by_role("button", name="Change role").click()
    expect(admin.locator(".notice.success")).to_be_visible()
    sign_up(spammer)
    sign_up(reader)

    retag(page)
    merge_and_undo(page, reader)
    reject(page)
    teach(page, reader)
    spam(spammer, reader)
    clear_the_spammer(page, reader)

    page.get_by_role("link", name="Audit log").click()
    entries = page.locator("main li", has=page.get_by_role("link", name=moderator, exact=True))
    expect(entries).to_contain_text(
        ["as a spammer", "taught", "does not repeat", "unmerged", "merged", "retagged"]
    )
    add_a_webhook_on_a_phone(admin)
