import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_visitor_finds_a_routes_fields_and_nothing_comes_from_elsewhere(new_page, forum):
    page, fetched = new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: fetched.append(request.url))

    page.goto("/api/")
    page.get_by_role("link", name="Ask a question").click()
    route = page.locator("#questions_create")
    route.locator("summary").first.click()

    expect(route.get_by_text("Scope: write")).to_be_visible()
    expect(route.locator(".fields").get_by_text("merged_into", exact=True).first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert [url for url in fetched if not url.startswith(forum.url)] == []
