import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from forum import limits
from forum.actions.editing import delete_post, edit_post
from forum.models import Post, Question
from forum.tags import tags_of
from tests import texts
from tests.html import Document

pytestmark = pytest.mark.django_db
ASK = "/questions/ask/"


@pytest.fixture
def member(asker, signed_in):
    return signed_in(asker)


def test_the_stored_text_is_what_was_in_the_box(member):
    member.post(ASK, {"title": "T", "body": "  indented\r\n\r\nnul \0 here\r\n", "tags": "a, B"})

    assert Post.objects.get().body == "  indented\n\nnul \ufffd here\n"
    assert tags_of(Question.objects.get()) == ["a", "b"]


@pytest.mark.parametrize(
    ("body", "title"),
    [
        (f"Help!\n\n{texts.MISSING_MODULE}", "ModuleNotFoundError: No module named 'cv2'"),
        (f"Serving fails on the new node\n\n{texts.MISSING_MODULE}", "Serving fails on the new node"),
        ("Hi all,\nwhich optimiser suits a small model?", "which optimiser suits a small model?"),
        (
            "MXNetError: [09:10:11] src/ops/pad.cc:31: Check failed: a == b",
            "MXNetError: Check failed: a == b",
        ),
        ("TypeError: cannot save <Cache at 0x7f12ab34>", "TypeError: cannot save <Cache>"),
    ],
)
def test_a_question_without_a_title_gets_a_fitting_one(member, body, title):
    member.post(ASK, {"body": body})

    assert Question.objects.get().title == title


def test_an_answer_to_a_thread_deleted_meanwhile_is_handed_back(question, asker, helper, signed_in):
    delete_post(actor=asker, post=question.opening)

    page = signed_in(helper).post(f"/questions/{question.pk}/-/answer/", {"body": "An hour's <work>"})

    assert page.status_code == 404
    assert "An hour's <work>" in Document(page).text


def test_the_text_of_an_expired_form_is_handed_back():
    page = Client(enforce_csrf_checks=True).post(ASK, {"body": "An hour's work"})

    assert page.status_code == 403
    assert "An hour's work" in Document(page).text


def test_a_visitors_drafts_for_two_threads_are_both_kept(client, ask):
    urls = [f"/questions/{ask().pk}/-/answer/" for _ in range(2)]
    for url in urls:
        client.post(url, {"body": f"For {url}"})

    assert [client.get(url).context["form"]["body"].value() for url in urls] == [f"For {url}" for url in urls]


def test_a_double_submit_posts_once_but_new_text_in_the_same_form_posts_again(member):
    form = {"title": "T", "body": "first"}

    first, repeat = member.post(ASK, form), member.post(ASK, form)
    member.post(ASK, form | {"body": "second"})

    assert first.url == repeat.url
    assert sorted(Post.objects.values_list("body", flat=True)) == ["first", "second"]


def test_a_draft_survives_signing_up_without_javascript(client):
    to_sign_in = client.post(ASK, {"title": "My title", "body": "My text", "tags": "gpu"})
    assert to_sign_in.url == f"/accounts/login/?next={ASK}"

    account = {"username": "new", "email": "new@example.org", "password1": texts.PASSWORD, "next": ASK}
    form = client.post("/accounts/signup/", account, follow=True).context["form"]
    assert [form[name].value() for name in ("title", "body", "tags")] == ["My title", "My text", "gpu"]

    client.post(ASK, {"title": "My title", "body": "My text"})
    assert "My text" not in client.get(ASK).text


def test_preview_works_without_javascript_and_posts_nothing(member):
    page = member.post(ASK, {"body": "**soon**", "preview": "1"})

    assert "<strong>soon</strong>" in page.text
    assert not Post.objects.exists()


def test_the_longest_body_is_taken_and_a_longer_one_comes_back(member):
    longest = "word " * (limits.BODY // 5 - 1) + "end\r\n😀"

    assert member.post(ASK, {"title": "T", "body": longest}).status_code == 302
    refused = member.post(ASK, {"title": "T", "body": f"{longest}!"})

    assert refused.status_code == 400
    assert "500,001 characters, and the limit is 500,000" in refused.text
    assert f"{longest}!" in refused.text
    assert Post.objects.count() == 1


def test_a_huge_request_is_refused_with_advice(member):
    response = member.post(ASK, {"body": "x" * 17_000_000})

    assert response.status_code == 413
    assert "keep the part around the error" in response.text


def test_a_blank_answer_is_refused(member, question):
    response = member.post(f"/questions/{question.pk}/-/answer/", {"body": " \r\n "})

    assert (response.status_code, question.posts.count()) == (400, 1)


def test_a_tag_that_triage_adds_while_the_edit_form_is_open_is_not_taken_as_removed(member, ask, work):
    question = ask(tags=["old"])
    url = f"/posts/{question.opening.pk}/edit/"
    form = member.get(url).context["form"].initial
    work()

    member.post(url, form | {"tags": "new"})

    assert set(tags_of(question)) == {"torch", "new"}


def test_an_edit_that_would_overwrite_another_asks_first_and_keeps_the_text(member, question, moderator):
    url = f"/posts/{question.opening.pk}/edit/"
    form = member.get(url).context["form"].initial
    edit_post(editor=moderator, post=question.opening, body="theirs")

    conflict = member.post(url, form | {"body": "mine"})
    assert (conflict.status_code, Post.objects.get().body) == (409, "theirs")
    assert "What moderator changed" in conflict.text
    assert "theirs" in Document(conflict).raw

    member.post(url, conflict.context["form"].data)
    assert Post.objects.get().body == "mine"


def test_an_edit_that_brings_too_many_tags_is_refused_and_keeps_the_text(member, ask):
    names = [f"tag{number}" for number in range(limits.TAGS)]
    question, shown = ask(tags=names), " ".join(names)
    form = {"title": "T", "body": "An hour's work", "tags_shown": shown, "tags": f"{shown} more"}

    page = member.post(f"/posts/{question.opening.pk}/edit/", form)

    assert (page.status_code, tags_of(question)) == (400, names)
    assert "An hour's work" in Document(page).text


def test_outsider_cannot_open_the_edit_form(answer, outsider, signed_in):
    assert signed_in(outsider).get(f"/posts/{answer.pk}/edit/").status_code == 403


def test_the_paste_box_needs_no_account_and_stores_nothing(client, ask, solve, work):
    solve(ask(title="The solved twin"))
    work()

    page = client.post("/", {"body": texts.shape_error(got=7)})

    assert "expects 256 features and gets 7" in Document(page).words
    assert "The solved twin" in page.text
    assert Question.objects.count() == 1
    assert "sessionid" not in page.cookies


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_dropped_file_gives_its_text_in_any_encoding(client, encoding):
    text = "ValueError: ‘größe’ is not known"

    reply = client.post("/editor/file/", {"file": SimpleUploadedFile("run.log", text.encode(encoding))})

    assert reply.json()["text"] == f"```\n{text}\n```"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("model.ipynb", b"{"),
        ("plot.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
        ("big.log", b"x" * 500_001),
        ("empty.log", b"\n"),
    ],
    ids=["notebook", "picture", "long", "empty"],
)
def test_a_file_that_cannot_be_added_says_why(client, name, content):
    upload = {"file": SimpleUploadedFile(name, content)}

    reply = client.post("/editor/file/", upload, headers={"X-Requested-With": "fetch"})

    assert reply.json()["error"]["message"].startswith("That file was not added. ")
