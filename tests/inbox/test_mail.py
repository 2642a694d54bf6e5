import logging
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from forum import errands, tasks
from forum.actions.editing import edit_post, hide_post
from forum.actions.following import follow
from forum.actions.notifications import mark_read, set_preference
from forum.actions.posting import post_answer, post_comment
from forum.inbox.mailing import MOST_ATTEMPTS
from forum.inbox.reading import preferences_of
from forum.models import Errand, Notification, Question, User
from tests.forums import eventually, free_port
from tests.html import Document
from tests.smtp import MailServer

ONE_CLICK = {"List-Unsubscribe": "One-Click"}


@pytest.fixture
def server(settings):
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


def unsubscribe_path(letter):
    return urlsplit(letter.extra_headers["List-Unsubscribe"].strip("<>")).path


def make_mail_due():
    Notification.objects.exclude(mail_due_at=None).update(mail_due_at=timezone.now())


def on_its_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def test_mail_reads_well_and_threads(server, post_office, settings, question, asker, helper):
    answer = post_answer(author=helper, question=question, body="Use `<b>` & größe.\n" + "line\n" * 500)
    post_comment(author=helper, parent=answer, body="Or not.")
    post_office()
    post_office()

    first, second = server.received
    text = first.get_content().replace("\r\n", "\n")
    assert (first["To"], first["Subject"]) == (asker.email, f"[Unstuck] {question.title}")
    assert text.startswith(
        f"helper answered your question:\n\n{question.title}\n{settings.SITE_URL}/questions/"
    )
    assert f"#post-{answer.pk}\n\n> Use `<b>` & größe.\n" in text
    assert "> […]\n" in text
    assert first["References"] == second["References"] == second["In-Reply-To"]
    assert first["Message-ID"] != second["Message-ID"]
    assert first["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = re.fullmatch(
        rf"\s*<({settings.SITE_URL}/unsubscribe/\S+)>", dict(first.raw_items())["List-Unsubscribe"]
    )
    assert link[1] in text


@pytest.mark.parametrize(
    "title",
    ["a\r\nBcc: x@example.org", "é\u2028Bcc: x@example.org\x1b", "=?utf-8?q?a=0ABcc:_x?=", "é" * 2000],
)
def test_a_title_cannot_write_headers(server, post_office, answer, title):
    Question.objects.update(title=title)
    post_office()

    (letter,) = server.received
    assert "Bcc" not in letter
    assert letter["Subject"].isprintable()


def test_mail_quotes_the_post_as_it_is_when_sent(notify, post_office, answer, helper):
    notify()
    edit_post(editor=helper, post=answer, body="Second thoughts.")

    (letter,) = post_office()
    assert "> Second thoughts." in letter.body
    assert "layer" not in letter.body


def test_the_log_gets_no_words_of_a_post(post_office, settings, caplog, answer):
    settings.EMAIL_BACKEND = "unstuck.logs.LogMailBackend"
    with caplog.at_level(logging.INFO):
        post_office()

    assert f"/questions/{answer.question_id}/" in caplog.text
    assert not re.search("layer|first.batch", caplog.text)


@pytest.mark.parametrize("change", ["hidden", "read", "turned off", "deactivated"])
def test_waiting_mail_is_dropped_once_it_is_unwanted(notify, post_office, answer, asker, moderator, change):
    notify()
    assert Notification.objects.get().mail_due_at
    {
        "hidden": lambda: hide_post(actor=moderator, post=answer),
        "read": lambda: mark_read(user=asker),
        "turned off": lambda: set_preference(user=asker, kind="answer", email=False),
        "deactivated": lambda: User.objects.filter(pk=asker.pk).update(is_active=False),
    }[change]()

    assert [letter for letter in post_office() if letter.to != [answer.author.email]] == []
    assert asker.notifications.get().mail_due_at is None


def test_only_people_get_mail_and_bots_get_the_inbox(heard, post_office, question, asker, helper):
    others = {
        kind: User.objects.create_user(kind, kind=kind, email=f"{kind}@example.org")
        for kind in ("bot", "imported", "deleted")
    }
    for user in others.values():
        follow(user=user, subject=question)
    post_answer(author=helper, question=question, body="Try this.")

    assert [letter.to for letter in post_office()] == [[asker.email]]
    assert [kind for kind, user in others.items() if heard(user)] == ["bot"]


def test_mail_can_come_without_the_inbox(heard, post_office, answer, asker):
    set_preference(user=asker, kind="answer", inbox=False)

    assert heard(asker) == []
    assert len(post_office()) == 1


def test_a_dead_server_is_tried_ever_less_often_and_then_gets_it_once(server, post_office, settings, answer):
    settings.EMAIL_PORT = free_port()
    pauses = []
    for _ in range(3):
        make_mail_due()
        post_office()
        pauses.append(round((Notification.objects.get().mail_due_at - timezone.now()).total_seconds(), -1))
    assert pauses == [10, 20, 40]

    settings.EMAIL_PORT = server.port
    post_office()
    assert server.received == []
    for _ in range(2):
        make_mail_due()
        post_office()
    assert len(server.received) == 1


def test_a_refused_address_holds_up_no_other(server, post_office, crowd, question, asker, helper):
    unknown, full = crowd(2)
    for user in (unknown, full):
        follow(user=user, subject=question)
    server.refusals = {unknown.email: "550 no such user", full.email: "452 mailbox full"}
    post_answer(author=helper, question=question, body="Try this.")
    post_office()

    assert [letter["To"] for letter in server.received] == [asker.email]
    assert Notification.objects.exclude(mail_due_at=None).get().user == full

    Notification.objects.filter(user=full).update(mail_attempts=MOST_ATTEMPTS - 1)
    make_mail_due()
    post_office()
    assert not Notification.objects.exclude(mail_due_at=None).exists()


@pytest.mark.django_db(transaction=True)
def test_a_slow_server_holds_one_worker_and_the_other_doubles_nothing(server, notify, answer):
    notify()
    server.awake.clear()
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(on_its_own_connection, tasks.send_mail.run)
        eventually(lambda: server.connections)
        tasks.send_mail()
        assert not slow.done()
        server.awake.set()

    assert (server.connections, len(server.received)) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_an_event_that_commits_after_a_newer_one_is_not_missed(heard, ask, question, asker, helper, outsider):
    other = ask(title="Another")

    def overtake():
        post_answer(author=outsider, question=other, body="Begun second.")
        return heard(asker)

    with transaction.atomic(), ThreadPoolExecutor() as pool:
        post_answer(author=helper, question=question, body="Begun first.")
        assert pool.submit(on_its_own_connection, overtake).result() == ["outsider answered your question"]

    assert heard(asker) == ["outsider answered your question", "helper answered your question"]


def test_an_errand_that_fails_waits_and_holds_up_no_other(answer):
    done = []

    def act(event):
        if event.kind == "asked":
            raise RuntimeError
        done.append(event.kind)

    errands.run_errands(tasks.notify, act)

    assert done == ["answered"]
    assert Errand.objects.get().due_at > timezone.now()


def test_one_click_unsubscribes_with_no_cookie_and_a_visit_does_not(
    post_office, question, answer, asker, helper
):
    path = unsubscribe_path(post_office()[0])
    provider = Client(enforce_csrf_checks=True)
    assert "Stop mailing asker about answers" in Document(provider.get(path)).words
    assert not asker.preferences.exists()

    assert [provider.post(path, ONE_CLICK).status_code for _ in range(2)] == [200, 200]
    post_answer(author=helper, question=question, body="Unmailed.")
    assert len(post_office()) == 1
    assert [(each.kind, each.inbox) for each in preferences_of(asker) if not each.email] == [("answer", True)]

    provider.post(path, {"all": ""})
    assert not any(each.email for each in preferences_of(asker))


def test_an_altered_unsubscribe_link_does_nothing(post_office, client, answer, asker, helper):
    path = unsubscribe_path(post_office()[0])
    altered = [
        path.replace(f"/{asker.pk}.", f"/{helper.pk}."),
        path.replace("answer", "merge"),
        path[:-4] + "/",
    ]

    for wrong in [*altered, "/unsubscribe/é%00/"]:
        reply = client.post(wrong, ONE_CLICK)
        assert (reply.status_code, "link is not valid" in Document(reply).words) == (404, True)
    assert not asker.preferences.exists()
    assert not helper.preferences.exists()
