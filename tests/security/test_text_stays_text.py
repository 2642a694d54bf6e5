"""Plants markup and control characters everywhere, and reads each outlet as its reader would."""

import email.policy
import io
import json
import logging
import re
import zipfile
from collections import Counter, deque
from types import SimpleNamespace
from urllib.parse import urlencode, urljoin, urlsplit
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import resolve
from markdown_it import MarkdownIt

from forum import tasks
from forum.errands import run_errands
from forum.markup.posts import render_markdown, render_post
from forum.models import Notification, Question, User
from tests.html import Document
from tests.security.planting import HOSTILE, import_thread, paste, plant
from tests.webhooks.receivers import Receiver
from triage import backlog
from triage.causes import load_catalogue
from triage.engine import diagnose
from unstuck.cli.diagnosis import describe
from unstuck.cli.screen import Screen
from unstuck.cli.threads import Thread
from unstuck.personal_data.archive import write_archive
from unstuck.web.feeds.crawling import SECTION_SIZE
from unstuck.webhooks.actions import add_webhook
from unstuck.webhooks.models import Topic
from unstuck.webhooks.routing import route
from unstuck.webhooks.sending import send_due
from unstuck.webhooks.tasks import deliver

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
ATOM = "{http://www.w3.org/2005/Atom}"
# They say nothing that a member wrote, and there are hundreds.
UNWRITTEN = re.compile(r"/(?:api|static)/|/causes/(?!-|taught)[^/]+/")
COMMONMARK = MarkdownIt("commonmark", {"html": True})


def assert_inert(html, where):
    page = Document(html)
    for tag, attributes in page.elements:
        addresses = [attributes.get(name) or "" for name in ("href", "src", "action")]
        hosts = {urlsplit(address).hostname for address in addresses}
        assert tag != "evil", where
        assert [name for name in attributes if re.match("on|style$|evil", name)] == [], where
        assert "evil.test" not in hosts, where
        assert not any(address.startswith("javascript:") for address in addresses), where
        assert tag != "img" or hosts == {None}, where
        assert tag != "script" or "src" in attributes or attributes["type"] == "application/ld+json", where
    return page


def assert_printable(text, where):
    assert CONTROL.findall(text) == [], where


def pages(forum):
    """Every thread as its asker sees it, and two of each kind of page that links lead an admin to."""
    asker, admin = forum.signed_in(forum.asker), forum.signed_in(forum.admin)
    threads = [question.get_absolute_url() for question in Question.objects.order_by("pk")]
    for address in threads:
        read_page(asker, address)
    read_page(asker, "/inbox/")
    due = deque([*threads, f"/search/?{urlencode({'q': forum.text})}", "/search/?q=directory"])
    seen, visits = set(due), Counter()
    while due:
        for path in sorted(read_page(admin, due.popleft()) - seen):
            seen.add(path)
            name = resolve(urlsplit(path).path).url_name
            visits[name] += 1
            if visits[name] <= (6 if name == "profile" else 2):
                due.append(path)
    assert visits.keys() >= {"history", "profile", "tag", "cause", "audit_log", "duplicate_queue"}


def read_page(client, address):
    """Gives the paths that it links to."""
    reply = client.get(address, follow=True)
    assert reply.status_code < 500, address
    if not reply["Content-Type"].startswith("text/html"):
        return set()
    page = assert_inert(reply, address)
    for data in re.findall(r'ld\+json">(.*?)</script>', reply.text, re.DOTALL):
        assert json.loads(data)["@type"] == "QAPage", address
    links = [each.get("href", "") for tag, each in page.elements if tag == "a"]
    paths = {urljoin(address, link).partition("#")[0] for link in links}
    return {path for path in paths if re.match("/(?!/)", path) and not UNWRITTEN.match(path)}


def unposted_text(forum):
    for address in ("/", "/editor/preview/", "/editor/similar/", "/questions/ask/", "/search/", "/nowhere/"):
        fields = {"title": forum.text, "body": paste(forum.text), "q": paste(forum.text), "preview": "on"}
        assert_inert(Client().post(address, fields), address)


def api_html(forum):
    for question in Question.objects.all():
        thread = forum.api().get(f"/api/v1/questions/{question.pk}/").json()
        report = forum.api().get(f"/api/v1/questions/{question.pk}/triage/").json()
        for holder in (thread, *thread["answers"], *report["causes"]):
            assert_inert("".join(html for name, html in holder.items() if name.endswith("_html")), holder)


def markdown_reports(forum):
    for question in Question.objects.all():
        report = forum.api().get(f"/api/v1/questions/{question.pk}/triage/?format=markdown").text
        assert_printable(report, "it is printed by curl")
        assert_inert(render_post(report), report)
        # A taught cause is a moderator's Markdown, and is quoted as they wrote it.
        assert_inert(COMMONMARK.render(re.sub("(?m)^> It says .*", "", report)), report)


def feeds(forum):
    threads = [f"questions/{question.pk}" for question in Question.objects.all()]
    for name in ("questions", "tags/c++", *threads):
        feed = ElementTree.fromstring(Client().get(f"/feeds/{name}/").content)
        assert [each.attrib for each in feed.iter(f"{ATOM}title") if each.attrib] == []  # so they are text
        assert_inert("".join(summary.text or "" for summary in feed.iter(f"{ATOM}summary")), name)
    section = Question.objects.latest("pk").pk // SECTION_SIZE
    assert len(ElementTree.fromstring(Client().get(f"/sitemap-{section}.xml").content))


def mail(forum):
    tasks.notify()
    tasks.send_mail()
    assert len(forum.outbox) >= 4
    for letter in forum.outbox:
        read = email.message_from_bytes(letter.message().as_bytes(), policy=email.policy.default)
        assert (read["Bcc"], read["Cc"], read.get_content_type()) == (None, None, "text/plain")
        assert read["Subject"].strip() == letter.subject
        assert_printable(read["Subject"] + letter.body, letter.body)
        assert not re.search("(?m)^B?cc:", letter.body, re.IGNORECASE), (
            "only a quoted line may start with their words"
        )
    assert not Notification.objects.filter(user__username="bystander").exists()


def chat(forum):
    run_errands(deliver, route)
    send_due(forum.hook.pk)
    assert len(forum.receiver.received) >= len(Topic.values)
    for message in (each.json["text"] for each in forum.receiver.received):
        assert_printable(message, message)
        assert not re.search(r"<(?!http://127\.0\.0\.1)|@\w", message), message
        assert "evil" not in re.sub("`[^`\n]*`|<[^>]*>", "", message), message


def exports(forum):
    lines, archive = io.StringIO(), io.BytesIO()
    call_command("export", stdout=lines, verbosity=0)
    assert_printable(lines.getvalue(), "export")
    assert len([json.loads(line) for line in lines.getvalue().splitlines()]) == Question.objects.count()
    write_archive(forum.asker, archive)
    assert [
        name for name in zipfile.ZipFile(archive).namelist() if not re.fullmatch(r"[\w/-]+\.\w+", name)
    ] == []


def terminal(forum):
    screen = Screen(io.StringIO())
    screen.in_colour = False
    found = forum.api().get("/api/v1/search/?q=directory").json()["results"]
    threads = [Thread.from_match(each["thread"], line=each["line"], tags=each["tags"]) for each in found]
    assert threads
    assert_printable("".join(thread.describe(screen) for thread in threads), "search")
    assert_printable("".join(describe(diagnose(paste(forum.text)), screen)), "triage")
    assert_printable(forum.printed, "import")
    assert "\nBcc" not in forum.printed


def log(forum):
    record = logging.makeLogRecord({"name": "django.request", "msg": "Not found: %s", "args": (forum.text,)})
    first, *others = logging.getLogger().handlers[0].format(record).split("\n")
    assert_printable(first + "".join(others), "log")
    assert all(line.startswith(" ") for line in others)


OUTLETS = [pages, unposted_text, api_html, markdown_reports, feeds, mail, chat, exports, terminal, log]


@pytest.fixture
def forum(
    request, admin, asker, helper, outsider, api, signed_in, work, mailoutbox, settings, monkeypatch, tmp_path
):
    text = HOSTILE[request.param]
    settings.WEBHOOK_ALLOW = ["127.0.0.1"]
    monkeypatch.setattr("forum.errands.TURN_SECONDS", 3600)  # one turn does all, however slow the machine
    monkeypatch.setattr(backlog, "work_off", list)  # `work` does it, with no other process
    User.objects.create_user("bystander", email="bystander@example.org")
    with Receiver() as receiver:
        fields = {
            "url": receiver.url,
            "events": Topic.values,
            "format": "slack",
            "name": text.replace("\0", ""),
        }
        hook = add_webhook(actor=admin, **fields)
        printed = import_thread(text, tmp_path)
        plant(text, asker=asker, helper=helper, outsider=outsider, admin=admin, work=work)
        yield SimpleNamespace(
            text=text,
            admin=admin,
            asker=asker,
            api=api,
            signed_in=signed_in,
            outbox=mailoutbox,
            hook=hook,
            receiver=receiver,
            printed=printed,
        )


@pytest.mark.slow
@pytest.mark.parametrize("forum", HOSTILE, indirect=True)
def test_what_people_write_stays_text_in_every_outlet(forum, subtests):
    for outlet in OUTLETS:
        with subtests.test(outlet.__name__):
            outlet(forum)


@pytest.mark.slow
def test_no_cause_makes_markup_of_a_value_that_it_quotes():
    value = "``` <evil> <br> [a](https://evil.test/) ![b](https://evil.test/) \x1b[2J\n# a \\"
    for entry in load_catalogue().entries:
        for wording in (entry.explanation, entry.fix):
            text = wording.render(dict.fromkeys(wording.names, value))
            if "evil" in text:
                assert_printable(text, entry.id)
                for render in (render_markdown, render_post, COMMONMARK.render):
                    assert_inert(render(text), entry.id)
