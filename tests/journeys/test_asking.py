from playwright.sync_api import expect

from tests import texts


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def ask(page, body, title=""):
    page.goto("/questions/ask/")
    page.get_by_label("Title").fill(title)
    page.get_by_label("Details").fill(body)
    press(page, "Post question")


def allocation_error(folder, size):
    return (
        "Traceback (most recent call last):\n"
        f'  File "{folder}/run.py", line {size % 90}, in <module>\n    queue.reserve(job)\n'
        f"SchedulerError: could not reserve {size} slots listed in {folder}/nodes.txt"
    )


def test_a_visitor_pastes_an_error_and_turns_it_into_a_question(new_page, sign_up):
    page = new_page()
    page.get_by_label("Your error").fill(texts.SHAPE_ERROR)
    press(page, "Diagnose")
    expect(page.locator(".cause").first).to_contain_text("expects 256 features and gets 512")
    expect(page.locator("#solved-threads")).to_contain_text("Same error")

    press(page, "Post as a question")
    sign_up(page)
    expect(page.get_by_label("Details")).to_have_value(texts.SHAPE_ERROR)
    press(page, "Post question")

    expect(page.get_by_role("heading", level=1)).to_contain_text("mat1 and mat2 shapes")
    expect(page.locator("#thread-tags .tag")).to_have_text(["torch"])


def test_a_member_posts_a_paste_in_one_click(member):
    member.get_by_label("Your error").fill(texts.MISSING_MODULE)
    press(member, "Diagnose")
    press(member, "Post as a question")

    expect(member.get_by_role("heading", level=1)).to_have_text("ModuleNotFoundError: No module named 'cv2'")
    member.goto("/")
    expect(member.get_by_label("Your error")).to_be_empty()


def test_the_diagnosis_arrives_without_a_reload(member, forum):
    worker = forum.service("The worker")
    worker.suspend()
    try:
        ask(member, f"With torch 2.3.0:\n{texts.SHAPE_ERROR}")
        expect(member.get_by_text("Reading this post")).to_be_visible()
        member.get_by_label("Your answer").fill("half a thought")
        member.evaluate("window.neverReloaded = true")
    finally:
        worker.resume()

    expect(member.locator(".banner")).to_contain_text("train.py:41")
    expect(member.locator(".chip > summary").first).to_have_text("torch 2.3.0")
    expect(member.locator(".cause").first).to_contain_text("Evidence")
    expect(member.locator("#thread-tags .tag")).to_have_text(["torch"])
    expect(member.get_by_label("Your answer")).to_have_value("half a thought")
    assert member.evaluate("window.neverReloaded")


def test_an_accepted_answer_helps_the_next_asker(member, new_page, sign_up):
    ask(member, f"My job never starts.\n\n{allocation_error('/home/a/jobs', 16)}", "Job never starts")
    helper = new_page()
    sign_up(helper)
    helper.goto(member.url)
    helper.get_by_role("button", name="Vote up").click()
    expect(helper.get_by_role("button", name="Vote up")).to_have_attribute("aria-pressed", "true")
    helper.get_by_role("link", name="Comment").click()
    helper.get_by_label("Your comment").fill("Which queue?")
    press(helper, "Post comment")
    expect(helper.locator(".comments")).to_contain_text("Which queue?")
    helper.get_by_label("Your answer").fill("Ask for fewer slots.")
    press(helper, "Post answer")
    expect(helper.get_by_role("heading", name="1 answer")).to_be_visible()

    member.reload()
    expect(member.locator(".post.question .votes")).to_have_text("1 vote")
    press(member, "✓ Accept this answer")
    expect(member.locator(".post.accepted")).to_contain_text("Ask for fewer slots.")

    ask(helper, f"Nothing gets scheduled today:\n\n{allocation_error('/mnt/b', 512)}", "Cluster refuses me")
    first = helper.locator("#solved-threads li").first
    expect(first).to_contain_text("Job never starts")
    expect(first).to_contain_text("Same error")


def test_the_asker_corrects_a_chip_and_picks_the_other_error(member):
    ask(member, texts.TWO_ERRORS, "Two failures")
    member.locator(".chip", has_text="Python 3.11").locator("summary").click()
    member.get_by_label("Python").fill("3.12.4")
    press(member, "Save")
    expect(member.locator(".chip > summary", has_text="Python")).to_have_text("Python 3.12.4")

    member.get_by_text("1 other error").click()
    press(member, "Diagnose this one instead")
    expect(member.locator(".banner")).to_contain_text("No module named 'cv2'")

    member.get_by_role("link", name="Edit", exact=True).click()
    member.get_by_label("Title").fill("Two failures, one of which matters")
    press(member, "Save changes")
    expect(member.get_by_role("heading", level=1)).to_contain_text("which matters")
    expect(member.locator("[data-pending]")).to_have_count(0)
    expect(member.locator(".banner")).to_contain_text("No module named 'cv2'")
    expect(member.locator(".chip > summary", has_text="Python")).to_have_text("Python 3.12.4")


def test_asking_works_without_javascript(new_page, sign_up):
    page = new_page(java_script_enabled=False)
    ask(page, "It **fails**.", "No scripts here")
    sign_up(page)
    press(page, "Preview")
    expect(page.locator(".preview strong")).to_have_text("fails")
    press(page, "Post question")

    expect(page.get_by_role("heading", level=1)).to_have_text("No scripts here")


def test_the_asker_marks_a_cause_and_then_says_that_it_fixed_it(member):
    ask(member, texts.shape_error(got=777), "Fixed by the diagnosis")
    press(member, "Wrong")
    expect(member.get_by_role("button", name="Wrong 1")).to_have_attribute("aria-pressed", "true")

    press(member, "✓ This fixed it")

    expect(member.locator(".post.accepted")).to_contain_text("nn.Linear(777, 10)")
    expect(member.get_by_role("button", name="Right 1")).to_be_visible()
    member.get_by_role("link", name="About this cause").first.click()
    expect(member.locator(".rows li", has_text="Fixed by the diagnosis")).to_contain_text("Solved")
