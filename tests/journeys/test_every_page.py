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


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def become(page, forum, scene):
    def become(who):
        page.context.clear_cookies()
        if who != "visitor":
            page.context.add_cookies(
                [{"name": "sessionid", "value": scene["sessions"][who], "url": forum.url}]
            )

    return become


@pytest.fixture
def inspect(page, become, scene):
    """Makes visits, and lists what is wrong with their pages."""
    console = []
    page.on("console", lambda line: line.type == "error" and console.append(line.text))

    def faults_on(visit):
        become(visit.who)
        console.clear()
        status = page.goto(visit.path.format(**scene["values"])).status
        if visit.fill:
            page.get_by_label(visit.fill[0], exact=True).fill(visit.fill[1])
        if visit.press:
            with page.expect_response(
                lambda response: response.request.resource_type in ("document", "fetch")
            ):
                page.locator("main").get_by_role("button", name=visit.press).click()
            page.wait_for_load_state("networkidle")
        if status != visit.status:
            return [f"answered {status}"]
        # The browser logs a failed page's status.
        return faults_of(page) + [line for line in console if f"status of {visit.status}" not in line]

    return lambda visits: [
        f"{each.who} at {each.path}: {fault}" for each in visits for fault in faults_on(each)
    ]


def routes(patterns=None, start=""):
    """The name of each route outside the API, and its path with a %(name)s for each parameter."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        regex = start + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, regex)
        elif not regex.startswith("api/v1/"):
            yield each.name, f"/{normalize(regex)[0][0]}"


def route_of(path):
    try:
        return resolve(urlsplit(path).path).url_name
    except Resolver404:
        return None


def is_a_page(reply):
    return reply.status == 200 and reply.body().startswith(b"<!doctype html>")


def test_every_route_with_a_page_is_sound(page, become, scene, inspect):
    toured = {route_of(visit.path.format(**scene["values"])) for visit in VISITS}
    visits, unreached = [], []
    for name, template in routes():
        if name in NOT_VISITED:
            continue
        path = template % defaultdict(lambda: "1", scene["values"])
        for who in ("visitor", "member", "admin"):
            become(who)
            reply = page.request.get(path, max_redirects=0)
            if reply.status == 200:
                break
        if is_a_page(reply):
            visits.append(Visit(who, path))
        elif reply.status not in (200, 405) and name not in toured:
            unreached.append(f"{name}, {path}, answered {reply.status}: list it in tour.py")

    assert len(visits) > 50
    faults = unreached + inspect(visits)
    assert not faults, "\n".join(faults)


def test_pages_are_sound_for_other_people_and_in_other_states(inspect):
    faults = inspect(VISITS)

    assert not faults, "\n".join(faults)


def test_an_expired_form_gives_its_text_back_on_a_sound_page(page):
    page.get_by_label("Your error").fill(awkward.ERROR)
    page.context.clear_cookies()
    page.get_by_role("button", name="Diagnose").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("That form has expired")
    expect(page.get_by_label("Here is what you sent")).to_have_value(awkward.ERROR)
    assert faults_of(page) == []


def test_a_crash_has_a_sound_page(page, scene):
    page.route(
        "/crash/", lambda route: route.fulfill(status=500, content_type="text/html", body=scene["crash"])
    )
    page.goto("/crash/")

    expect(page.get_by_text("Error 500")).to_be_visible()
    assert faults_of(page) == []


def test_the_inspection_notices_faults(page):
    page.evaluate("document.querySelector('main').append(Object.assign(new Image(), { width: 500 }))")

    faults = faults_of(page)

    assert 'dark at 390: image-alt (critical): <img width="500">' in faults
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
