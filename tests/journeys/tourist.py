"""Opens the tour's pages in one tab, as each of the cast, and inspects each page once."""

from collections import defaultdict
from functools import cache

from playwright.sync_api import expect

from tests.journeys.inspection import faults_of
from tests.journeys.tour import Visit

TEMPLATE = "document.lastChild.data"  # the comment from naming/sitecustomize.py


class Tourist:
    def __init__(self, page, url, scene):
        self.page, self.url, self.scene = page, url, scene
        self.console, self.templates = [], set()
        page.on("console", lambda line: line.type == "error" and self.console.append(line.text))
        page.on("pageerror", lambda error: self.console.append(str(error)))
        self.way_to, self.faults_on, self.faults_in = map(
            cache, (self.way_to, self.faults_on, self.faults_in)
        )

    def become(self, who):
        self.page.context.clear_cookies()
        if session := self.scene["sessions"].get(who):
            self.page.context.add_cookies([{"name": "sessionid", "value": session, "url": self.url}])

    def way_to(self, route):
        """The status that the first person who is let in gets, and their visit if it is to a page."""
        path = route % defaultdict(lambda: "1", self.scene["values"])
        for who in ("visitor", "member", "admin"):
            self.become(who)
            reply = self.page.request.get(path, max_redirects=0)
            if reply.status in (200, 405):
                break
        is_a_page = reply.status == 200 and reply.body().startswith(b"<!doctype html>")
        return reply.status, Visit(who, path) if is_a_page else None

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
        return [fault for fault in self.inspect() if f"status of {status}" not in fault]

    def faults_in(self, play):
        faults = []
        for staged in self.scene["staged"][play]:
            self.show(staged["html"])
            expect(self.page.get_by_role("heading", level=1)).to_have_text(staged["heading"])
            faults += [f"{staged['heading']}: {fault}" for fault in self.inspect()]
        return faults

    def show(self, html):
        self.console.clear()
        self.page.route("/staged/", lambda route: route.fulfill(content_type="text/html", body=html))
        self.page.goto("/staged/")
        self.page.unroute("/staged/")

    def inspect(self):
        self.templates.add(self.page.evaluate(TEMPLATE))
        return faults_of(self.page) + self.console
