"""Every page, with awkward content: no finding of axe's, no sideways scrolling and nothing in the console."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.urls import URLResolver, get_resolver, resolve
from django.urls.exceptions import Resolver404
from django.utils.regex_helper import normalize
from playwright.sync_api import expect

from tests.forums import Forum
from tests.journeys import awkward
from tests.journeys.inspection import faults_of
from tests.journeys.tour import NOT_VISITED, THREAD, VISITS, Visit
from unstuck.web.requests import member_action

pytestmark = pytest.mark.slow

REPOSITORY = Path(__file__).resolve().parents[2]
SET_SCENE = (
    f"import sys; sys.path.append({str(REPOSITORY)!r}); from tests.journeys import scene; scene.set_scene()"
)


@pytest.fixture(scope="module")
def forum(browser, installed_programs):
    with Forum() as forum:
        yield forum.start("--demo")


@pytest.fixture(scope="module")
def scene(forum):
    done = forum.run("shell", "--no-imports", "--command", SET_SCENE)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def tourist(browser, forum, scene):
    with browser.new_context(base_url=forum.url) as context:
        yield Tourist(context.new_page(), forum.url, scene)


class Tourist:
    def __init__(self, page, url, scene):
        self.page, self.url, self.scene, self.console = page, url, scene, []
        page.on("console", lambda line: line.type == "error" and self.console.append(line.text))
        page.on("pageerror", lambda error: self.console.append(str(error)))

    def become(self, who):
        self.page.context.clear_cookies()
        if session := self.scene["sessions"].get(who):
            self.page.context.add_cookies([{"name": "sessionid", "value": session, "url": self.url}])

    def faults_on(self, visit):
        self.become(visit.who)
        self.console.clear()
        status = self.page.goto(visit.path.format(**self.scene["values"])).status
        main = self.page.locator("main")
        if visit.fill:
            main.get_by_label(visit.fill[0]).first.fill(visit.fill[1])
        if visit.press:
            with self.page.expect_navigation() as sending:
                main.get_by_role("button", name=visit.press).click()
            status = sending.value.status
        assert status == visit.status
        # The browser logs the status of a page that failed.
        return faults_of(self.page) + [line for line in self.console if f"status of {status}" not in line]


def is_a_button(view):
    """`member_action` takes only a POST, and so has no page."""
    if getattr(view, "__code__", None) is member_action(print).__code__:
        return True
    return hasattr(view, "__wrapped__") and is_a_button(view.__wrapped__)


def routes(patterns=None, start=""):
    """The name of each route that may have a page, and its path with a %(name)s for each parameter."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        regex = start + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, regex)
        elif not regex.startswith("api/v1/") and not is_a_button(each.callback):
            yield each.name, f"/{normalize(regex)[0][0]}"


def route_of(path):
    try:
        return resolve(urlsplit(path).path).url_name
    except Resolver404:
        return None


ROUTES = {path: name for name, path in routes() if name not in NOT_VISITED}


@pytest.mark.parametrize("route", ROUTES)
def test_a_routes_page_is_sound(tourist, scene, route):
    path = route % defaultdict(lambda: "1", scene["values"])
    for who in ("visitor", "member", "admin"):
        tourist.become(who)
        reply = tourist.page.request.get(path, max_redirects=0)
        if reply.status in (200, 405):
            break

    if reply.status == 200 and reply.body().startswith(b"<!doctype html>"):
        assert tourist.faults_on(Visit(who, path)) == []
    else:
        toured = {route_of(visit.path.format(**scene["values"])) for visit in VISITS}
        assert reply.status in (200, 405) or ROUTES[route] in toured, "List this route in tour.py."


@pytest.mark.parametrize("visit", VISITS, ids=lambda visit: f"{visit.who} {visit.path} {visit.press}".strip())
def test_a_page_of_the_tour_is_sound(tourist, visit):
    assert tourist.faults_on(visit) == []


def test_an_expired_form_gives_its_text_back_on_a_sound_page(new_page):
    page = new_page()
    page.get_by_label("Your error").fill(awkward.ERROR)
    page.context.clear_cookies()
    page.get_by_role("button", name="Diagnose").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("That form has expired")
    expect(page.get_by_label("Here is what you sent")).to_have_value(awkward.ERROR)
    assert faults_of(page) == []


def test_a_crash_has_a_sound_page(new_page, scene):
    page = new_page()
    page.route(
        "/crash/", lambda route: route.fulfill(status=500, content_type="text/html", body=scene["crash"])
    )
    page.goto("/crash/")

    expect(page.get_by_text("Error 500")).to_be_visible()
    assert faults_of(page) == []


def test_the_inspection_notices_faults(new_page):
    page = new_page()
    page.evaluate("document.querySelector('main').append(Object.assign(new Image(), { width: 500 }))")

    faults = faults_of(page)

    assert 'light at 1280: image-alt (critical): <img width="500">' in faults
    assert faults[-2:] == ["is wider than 320", "is wider than 390"]


@pytest.mark.parametrize("path", ["/questions/", THREAD])
def test_a_first_view_weighs_under_100_kb_gzipped(browser, forum, scene, path):
    responses = []
    with browser.new_context(base_url=forum.url) as context:
        context.on("response", lambda response: responses.append(response))
        context.new_page().goto(path.format(**scene["values"]), wait_until="networkidle")
        sizes = [len(gzip.compress(response.body())) for response in responses if response.status == 200]

    assert len(sizes) > 4
    assert sum(sizes) < 100_000
