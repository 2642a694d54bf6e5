import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.editing import delete_post, edit_post
from forum.actions.posting import post_answer, post_comment
from tests import texts
from tests.html import Document

pytestmark = pytest.mark.django_db


def queries(client, url):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200
    return len(captured)


@pytest.mark.parametrize(
    ("url", "advice"),
    [("/", "be the first"), ("/questions/", "post the first"), ("/tags/", "asks a question")],
)
def test_an_empty_forum_says_what_to_do(client, url, advice):
    assert advice in client.get(url).text


def test_a_thread_shows_its_error_environment_cause_and_solved_twin(ask, solve, work, client):
    solve(ask(title="The solved twin"))
    question = ask(texts.shape_error(line=7, got=100))
    work()

    page = Document(client.get(question.get_absolute_url())).words

    assert "Your line train.py:7 x = self.fc(x)" in page
    assert "Python 3.11" in page
    assert "self.fc at train.py:7 expects 256 features and gets 100" in page
    assert "The solved twin Same error" in page


def test_an_open_page_is_told_to_wait_and_then_given_the_diagnosis(question, work, client):
    url = f"/questions/{question.pk}/-/diagnosis/"
    assert f'data-pending="{url}"' in client.get(question.get_absolute_url()).text
    assert client.get(url).status_code == 204

    work()

    assert "Likely cause" in client.get(url).text


def test_a_list_costs_the_same_queries_for_one_row_and_for_many(ask, work, asker, signed_in):
    client = signed_in(asker)
    ask(tags=["one"])
    for_one = queries(client, "/questions/")
    for number in range(35):
        ask("text", tags=[f"tag{number}"])
    work()

    assert queries(client, "/questions/") == for_one == 6


def test_a_thread_costs_the_same_queries_however_long_it_is(question, asker, helper, work, signed_in):
    client = signed_in(asker)
    work()
    when_short = queries(client, question.get_absolute_url())
    for _ in range(10):
        post_comment(author=asker, parent=post_answer(author=helper, question=question, body="A"), body="B")
    work()

    assert queries(client, question.get_absolute_url()) == when_short <= 12


def test_older_questions_are_a_link_away(ask, client):
    first = ask("text", title="The very first")
    for _ in range(30):
        ask("text")

    page = client.get("/questions/")
    older = next(found["href"] for _, found in Document(page).elements if found.get("rel") == "next")

    assert first.title not in page.text
    assert first.title in client.get(f"/questions/{older}").text


def test_users_text_stays_text_on_every_page(ask, asker, work, signed_in):
    markup = '"><script>alert(1)</script>'
    paste = texts.SHAPE_ERROR.replace("self.fc", f"self.fc`{markup}").replace("train.py", "<script>.py")
    asker.display_name = asker.about = markup
    asker.save()
    question, _ = ask(f"{paste} {markup}", title=markup), ask(paste, title=markup)
    edit_post(editor=asker, post=question.opening, body=f"{markup}\n\n{paste}", summary=markup)
    work()
    client, post = signed_in(asker), f"/posts/{question.opening.pk}"

    urls = ["/", "/users/asker/", question.get_absolute_url(), f"{post}/history/", f"{post}/edit/"]
    for page in [*map(client.get, urls), client.post("/", {"body": paste})]:
        assert page.status_code == 200
        scripts = [found for tag, found in Document(page).elements if tag == "script"]
        assert all("src" in found or found.get("type") == "application/ld+json" for found in scripts)


def test_a_deleted_thread_looks_absent_on_every_route(question, answer, asker, outsider, signed_in):
    delete_post(actor=asker, post=question.opening)
    client = signed_in(outsider)

    urls = [f"/questions/{question.pk}/{rest}" for rest in ("", "-/diagnosis/", "-/answer/")]
    urls += [f"/posts/{answer.pk}/{rest}/" for rest in ("history", "comment", "edit")]
    urls += [f"/api/v1/questions/{question.pk}/{rest}" for rest in ("", "triage/")]
    assert {client.get(url).status_code for url in urls} == {404}
    assert question.title not in client.get("/users/asker/").text
    assert "Restore" in signed_in(asker).get(question.get_absolute_url()).text


def test_history_shows_who_changed_what(answer, moderator, client):
    edit_post(editor=moderator, post=answer, body="Change the layer's width.", summary="Clearer")

    page = client.get(f"/posts/{answer.pk}/history/")

    assert "<del>size</del>" in page.text
    assert "<ins>width</ins>" in page.text
    assert "moderator · just now · Clearer" in Document(page).words


@pytest.mark.parametrize(
    "url",
    [
        "/questions/?tab=x",
        "/questions/?after=x",
        f"/questions/{10**30}/",
        "/tags/%00/",
        "/users/%00/",
        "/tags/x/",
    ],
)
def test_a_wrong_address_gets_a_page_that_says_so(client, url):
    response = client.get(url)

    assert response.status_code == 404
    assert "Nothing here" in response.text


def test_a_visitor_who_votes_is_sent_to_sign_in_and_back(question, client):
    page = question.get_absolute_url()

    response = client.post(f"/posts/{question.opening.pk}/vote/", {"value": "1"}, headers={"Referer": page})

    assert response.url == f"/accounts/login/?next={page}"


def test_a_refused_correction_says_why(question, asker, signed_in):
    url = f"/questions/{question.pk}/-/diagnosis/fact/"

    page = signed_in(asker).post(url, {"name": "cuda", "values": "newest"}, follow=True)

    assert "Give a version number" in page.text


def test_health_checks_pass_under_any_host_name_and_pages_do_not(client):
    assert client.get("/healthz", headers={"Host": "web"}).status_code == 200
    assert "UNSTUCK_ALLOWED_HOSTS" in client.get("/", headers={"Host": "web"}).text
