import pytest
from bs4 import BeautifulSoup
from django.core.exceptions import ValidationError

from forum.actions.editing import delete_post
from forum.models import Question, User
from tests.importers.records import thread


def page_of(client, source_id):
    question = Question.objects.get(source_id=source_id)
    return BeautifulSoup(client.get(question.get_absolute_url()).text, "html.parser")


def test_each_post_credits_its_author_source_and_licence(import_threads, client):
    url = "https://stackoverflow.com/q/1"
    import_threads(thread(1, url=url, licence="CC BY-SA 4.0", author="<b>Ada</b>", answers=[{"body": "Yes"}]))
    page = page_of(client, "1")

    licence = "https://creativecommons.org/licenses/by-sa/4.0/"
    assert [[link["href"] for link in each("a")] for each in page.select(".credit")] == [[url, licence]] * 2
    assert page.select_one(".credit").get_text().split() == [
        "From",
        "stackoverflow.com",
        "·",
        "CC",
        "BY-SA",
        "4.0",
    ]
    author = page.select_one(".post .author")
    assert author.get_text() == "<b>Ada</b>"
    assert client.get(author["href"]).status_code == 200


def test_a_comment_repeats_the_licence_only_where_it_differs(import_threads, client):
    comments = [{"body": "Same"}, {"body": "Other", "licence": "MIT"}]
    import_threads(thread(1, url="https://a.example/1", licence="CC0", comments=comments))

    credits = [each.get_text().split() for each in page_of(client, "1").select(".comments .credit")]
    assert credits == [["Source"], ["Source", "·", "MIT"]]


def test_only_a_web_address_becomes_a_source_link(import_threads, client):
    import_threads(thread(1, url="javascript:alert(1)"))

    assert page_of(client, "1").select_one(".credit").get_text().strip() == "Imported"


def test_a_duplicate_links_to_its_original_while_that_can_be_seen(import_threads, client, moderator):
    import_threads(thread(1, title="The original"), thread(2, duplicate_of=1))
    assert page_of(client, "2").select_one(".notice a").get_text() == "The original"

    delete_post(actor=moderator, post=Question.objects.get(source_id="1").opening)
    assert "The original" not in page_of(client, "2").get_text()


def test_an_imported_author_is_no_account_and_takes_no_name(import_threads, asker):
    import_threads(thread(1, author={"name": "asker", "email": asker.email}), thread(2, author="ada"))

    for author in User.objects.filter(kind=User.Kind.IMPORTED):
        assert (author.has_usable_password(), author.email) == (False, "")
        with pytest.raises(ValidationError, match="starting with a letter or digit"):
            User._meta.get_field("username").run_validators(author.username)
    assert Question.objects.get(source_id="1").author != asker
    User(username="ada", password="!").full_clean()
