import json
import re
from xml.etree import ElementTree

import pytest
from django.conf import settings

from forum.actions.editing import delete_post, edit_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer
from forum.models import Post, Question
from forum.models.questions import UNDATED
from forum.threads import read_thread
from tests.html import Document
from unstuck.web.feeds import crawling
from unstuck.web.feeds.structured_data import qa_page


def xml(response):
    assert response.status_code == 200
    return ElementTree.fromstring(response.content)


def texts_at(response, path):
    return [
        element.text for element in xml(response).findall("/".join(f"{{*}}{name}" for name in path.split()))
    ]


def address(thing):
    return settings.SITE_URL + thing.get_absolute_url()


def head(response, tag, **wanted):
    elements = Document(response).elements
    return [found for name, found in elements if name == tag and wanted.items() <= found.items()]


def structured(response):
    (data,) = re.findall(r'<script type="application/ld\+json">(.*?)</script>', response.text, re.DOTALL)
    return json.loads(data)["mainEntity"]


@pytest.fixture
def unlisted(ask, asker, moderator, question):
    deleted, merged = ask(title="Deleted", tags=["torch"]), ask(title="Merged", tags=["torch"])
    delete_post(actor=asker, post=deleted.opening)
    merge_questions(actor=moderator, duplicate=merged, target=question)
    return deleted, merged


def test_the_feed_has_the_newest_listed_questions_whoever_reads_it(
    signed_in, moderator, question, unlisted, ask, django_assert_max_num_queries
):
    newest = ask("See [the causes](/causes/).", title="Newest")
    browser = signed_in(moderator)

    with django_assert_max_num_queries(5):  # two find the member whom it counts against
        feed = browser.get("/feeds/questions/")

    assert feed["Content-Type"].startswith("application/atom+xml")
    assert texts_at(feed, "entry title") == ["Newest", question.title]
    assert xml(feed).find("{*}entry/{*}link").get("href") == address(newest)
    assert f'href="{settings.SITE_URL}/causes/"' in texts_at(feed, "entry summary")[0]
    assert browser.get("/feeds/questions/", headers={"If-None-Match": feed["ETag"]}).status_code == 304


def test_a_tags_feed_is_found_by_a_synonym_and_has_what_a_merge_tagged(client, question, unlisted, ask):
    ask(title="Another framework", tags=["jax"])

    assert texts_at(client.get("/feeds/tags/PyTorch/"), "entry title") == [question.title]
    assert client.get("/feeds/tags/unheard-of/").status_code == 404


def test_a_threads_feed_has_the_answers_of_merged_questions(client, ask, answer, helper, moderator):
    duplicate = ask(title="The same")
    post_answer(author=helper, question=duplicate, body="Written there.")
    delete_post(actor=helper, post=post_answer(author=helper, question=duplicate, body="Taken back."))
    merge_questions(actor=moderator, duplicate=duplicate, target=answer.question)

    for subscribed in (answer.question, duplicate):
        summaries = texts_at(client.get(f"/feeds/questions/{subscribed.pk}/"), "entry summary")
        assert [Document(summary).words for summary in summaries] == ["Written there.", answer.body]


def test_a_deleted_thread_has_no_feed_even_for_its_asker(signed_in, asker, unlisted):
    deleted, _ = unlisted

    assert signed_in(asker).get(f"/feeds/questions/{deleted.pk}/").status_code == 404
    assert b"ld+json" not in signed_in(asker).get(deleted.get_absolute_url()).content


def test_feeds_are_valid_xml_whatever_was_written(client, ask, asker):
    odd = "a\x01\x08\x1b\ufffe\uffff<b>&]]>z"
    asker.display_name = odd
    asker.save()
    question = ask(f"```\n\x1b[31mred\x1b[0m {odd}\n```", title=odd)
    post_answer(author=asker, question=question, body=odd)

    feed = client.get("/feeds/questions/")

    assert texts_at(feed, "entry title") == texts_at(feed, "entry author name") == ["a<b>&]]>z"]
    assert Document(texts_at(feed, "entry summary")[0]).words == "red a<b>&]]>z"
    assert len(texts_at(client.get(f"/feeds/questions/{question.pk}/"), "entry")) == 1


def test_an_entry_keeps_its_id_when_retitled_and_a_long_one_is_cut(client, question, asker):
    before = texts_at(client.get("/feeds/questions/"), "entry id")
    edit_post(
        editor=asker, post=question.opening, title="Another title", body="```\n" + "x = 1\n" * 9000 + "```"
    )

    feed = client.get("/feeds/questions/")

    assert texts_at(feed, "entry id") == before
    assert len(feed.content) < 25_000
    assert Document(texts_at(feed, "entry summary")[0]).words.endswith("Read the rest")


def test_a_thread_with_no_date_or_author_is_still_described(client, question):
    Question.objects.update(created_at=UNDATED, author=None)
    Post.objects.update(created_at=None, author=None)

    assert len(texts_at(client.get("/feeds/questions/"), "entry updated")) == 1
    assert texts_at(client.get(f"/sitemap-{question.pk // crawling.SECTION_SIZE}.xml"), "url lastmod") == []
    assert not {"author", "datePublished"} & set(structured(client.get(question.get_absolute_url())))


def test_pages_name_their_feeds(client, ask):
    question = ask(tags=["c++"])

    def feeds(path):
        links = head(client.get(path), "link", type="application/atom+xml")
        return {link["href"].removeprefix(settings.SITE_URL) for link in links}

    assert feeds("/") == {"/feeds/questions/"}
    assert feeds("/tags/c++/") == {"/feeds/questions/", "/feeds/tags/c++/"}
    assert feeds(question.get_absolute_url()) == {"/feeds/questions/", f"/feeds/questions/{question.pk}/"}


def test_robots_are_led_to_every_listed_thread_and_no_other(
    client, question, unlisted, ask, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(crawling, "SECTION_SIZE", 2)
    listed = [question, ask(title="One & two"), ask()]
    index = re.search(r"Sitemap: (\S+)", client.get("/robots.txt").text)[1]

    with django_assert_max_num_queries(2):
        sections = texts_at(client.get(index), "sitemap loc")

    assert len(sections) > 1
    found = [url for section in sections for url in texts_at(client.get(section), "url loc")]
    assert found == [address(each) for each in listed]
    assert client.get(f"/sitemap-{10**30}.xml").status_code == 404


def test_a_thread_describes_itself_to_search_engines(signed_in, moderator, ask, solve, helper):
    question = solve(ask('It says "no" & stops.\n\nWhy?'), body="Say **yes**.")
    other = post_answer(author=helper, question=question, body="Or wait.")
    delete_post(actor=moderator, post=post_answer(author=helper, question=question, body="Hidden."))

    page = signed_in(moderator).get(f"/questions/{question.pk}/old-slug/?from=1")

    assert head(page, "link", rel="canonical")[0]["href"] == address(question)
    assert head(page, "meta", name="description")[0]["content"] == 'It says "no" & stops. Why?'
    entity = structured(page)
    assert (entity["@type"], entity["name"], entity["answerCount"]) == ("Question", question.title, 2)
    assert entity["acceptedAnswer"]["text"] == "Say yes."
    assert entity["acceptedAnswer"]["author"] == {"@type": "Person", "name": "helper", "url": address(helper)}
    assert [(each["text"], each["url"]) for each in entity["suggestedAnswer"]] == [
        ("Or wait.", address(other))
    ]


def test_nobodys_text_can_end_the_structured_data(client, ask):
    text = "</script><!--<script>alert(1)</script>"

    page = client.get(ask(f"```\n{text}\n```", title=text).get_absolute_url())

    assert structured(page)["name"] == structured(page)["text"] == text
    assert b"<script>" not in page.content


def test_structured_data_takes_no_query_and_little_of_a_long_thread(
    question, helper, django_assert_num_queries
):
    for number in range(8):
        post_answer(author=helper, question=question, body=f"```\n{number}" + " word" * 5000 + "\n```")
    thread = read_thread(helper, question)

    with django_assert_num_queries(0):
        data = qa_page(thread)

    assert data["mainEntity"]["answerCount"] == 8
    assert len(json.dumps(data)) < 8_000
