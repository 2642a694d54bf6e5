"""Every page, with awkward content: no finding of axe's, no sideways scrolling and nothing in the console."""

import gzip
import json
import re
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
from tests.journeys.staging import PLAYS
from tests.journeys.tour import NOT_VISITED, THREAD, VISITS
from tests.journeys.tourist import Tourist
from unstuck.web.requests import member_action

pytestmark = pytest.mark.slow

REPOSITORY = Path(__file__).resolve().parents[2]
SET_SCENE = (
    f"import sys; sys.path.append({str(REPOSITORY)!r}); from tests.journeys import scene; scene.set_scene()"
)


@pytest.fixture(scope="module")
def forum(browser, installed_programs):
    with Forum(PYTHONPATH=str(Path(__file__).with_name("naming"))) as forum:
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


def page_templates():
    """Those that extend another, but for the layouts, which are extended themselves."""
    folder = REPOSITORY / "templates"
    parents = {
        str(path.relative_to(folder)): found[1]
        for path in folder.rglob("*.html")
        if (found := re.match(r'{% extends "(.+?)"', path.read_text()))
    }
    return {name for name in parents if name not in parents.values() and "/layouts/" not in name}


ROUTES = {path: name for name, path in routes() if name not in NOT_VISITED}


@pytest.mark.parametrize("route", ROUTES)
def test_a_routes_page_is_sound(tourist, scene, route):
    status, visit = tourist.way_to(route)

    if visit:
        assert tourist.faults_on(visit) == []
    elif status not in (200, 405):
        paths = [visit.path.format(**scene["values"]) for visit in VISITS]
        paths += [page["path"] for pages in scene["staged"].values() for page in pages]
        assert ROUTES[route] in map(route_of, paths), "List this route in tour.py."


@pytest.mark.parametrize("visit", VISITS, ids=lambda visit: f"{visit.who} {visit.path} {visit.press}".strip())
def test_a_page_of_the_tour_is_sound(tourist, visit):
    assert tourist.faults_on(visit) == []


@pytest.mark.parametrize("play", [play.__name__ for play in PLAYS])
def test_staged_pages_are_sound(tourist, play):
    assert tourist.faults_in(play) == []


def test_the_template_of_every_page_is_inspected_and_none_is_a_librarys(tourist):
    """The tourist remembers where it has been, so after the tests above this opens nothing."""
    for visit in filter(None, [*VISITS, *(tourist.way_to(route)[1] for route in ROUTES)]):
        tourist.faults_on(visit)
    for play in PLAYS:
        tourist.faults_in(play.__name__)

    assert tourist.templates == page_templates(), "Bring each page into tour.py or staging.py."


def test_an_expired_form_gives_its_text_back_on_a_sound_page(new_page):
    page = new_page()
    page.get_by_label("Your error").fill(awkward.ERROR)
    page.context.clear_cookies()
    page.get_by_role("button", name="Diagnose").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("That form has expired")
    expect(page.get_by_label("Here is what you sent")).to_have_value(awkward.ERROR)
    expect(page.locator("main .button")).to_have_count(0)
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
