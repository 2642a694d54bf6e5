import pytest
from django.http import Http404

from forum import outlines
from forum.actions.accepting import accept_answer
from forum.actions.editing import delete_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer, post_comment
from forum.actions.voting import cast_vote
from forum.models import Post
from forum.threads import read_thread
from tests.html import Document
from triage.models import IndexEntry, Report
from triage.verdicts import judge_cause


@pytest.fixture
def answers(question, helper, monkeypatch):
    monkeypatch.setattr(outlines, "ANSWERS_A_PAGE", 2)
    return [post_answer(author=helper, question=question, body=f"Answer {number}") for number in range(5)]


def elements(client, question, query=""):
    return Document(client.get(question.get_absolute_url() + query).content.decode()).elements


def shown(client, question, query=""):
    posts = [each for tag, each in elements(client, question, query) if tag in ("article", "li")]
    return [int(each["id"].removeprefix("post-")) for each in posts if each.get("id", "").startswith("post-")]


def test_answers_come_in_pages_best_first_with_their_comments(client, question, answers, asker, outsider):
    accept_answer(actor=asker, answer=answers[4])
    cast_vote(voter=outsider, post=answers[3], value=1)
    comment = post_comment(author=asker, parent=answers[0], body="Thanks")
    opening, (a, b, c, d, e) = question.opening.pk, (answer.pk for answer in answers)

    assert shown(client, question) == [opening, e, d]
    assert shown(client, question, "?page=2") == [opening, a, comment.pk, b]
    assert shown(client, question, "?page=3") == shown(client, question, "?page=99") == [opening, c]
    assert client.get(f"{question.get_absolute_url()}?page=x").status_code == 404


def test_a_link_to_a_post_on_another_page_leads_on(client, question, answers, asker):
    comment = post_comment(author=asker, parent=answers[4], body="Thanks")
    signposts = {
        each["id"]: each["href"] for tag, each in elements(client, question) if tag == "a" and "id" in each
    }

    for post, page in [(answers[2], 2), (answers[4], 3), (comment, 3)]:
        anchor = post.get_absolute_url().partition("#")[2]
        assert signposts[anchor] == f"?page={page}#{anchor}"


def test_a_deleted_answer_leaves_no_trace_on_any_page(client, question, answers, helper):
    delete_post(actor=helper, post=answers[4])
    page = client.get(question.get_absolute_url()).content.decode()
    assert f'"post-{answers[4].pk}"' not in page
    assert "4 answers" in page


def test_the_api_gives_every_answer(api, question, answers):
    assert len(api().get(f"/api/v1/questions/{question.pk}/").json()["answers"]) == 5


def test_the_dearest_thread_page_takes_twelve_queries(
    question, answers, ask, solve, moderator, signed_in, work, django_assert_max_num_queries
):
    solve(ask())
    merge_questions(actor=moderator, duplicate=ask(), target=question)
    work()
    judge_cause(voter=moderator, question=question, cause_id=question.opening.report.cause, is_right=True)
    client = signed_in(moderator)

    with django_assert_max_num_queries(12):
        page = client.get(question.get_absolute_url()).content.decode()

    assert all(
        part in page for part in ("Similar solved threads", "1 merged question", "Right 1", "Page 1 of")
    )


def test_an_imported_thread_that_awaits_comparing_asks_for_its_similar_threads(client, ask, solve, work):
    solved, question = solve(ask(title="The solved one")), ask()
    work()
    Report.objects.update(is_urgent=False)
    IndexEntry.objects.update(is_compared=False)
    link = solved.get_absolute_url()

    page = client.get(question.get_absolute_url()).content.decode()

    assert link not in page
    assert f'data-pending="/questions/{question.pk}/-/diagnosis/"' in page
    assert link in client.get(f"/questions/{question.pk}/-/diagnosis/").content.decode()
    assert link in client.get(f"{question.get_absolute_url()}?similar=1").content.decode()


def test_a_thread_that_is_hidden_while_it_is_read_is_absent(question, asker, outsider):
    delete_post(actor=asker, post=Post.objects.get(pk=question.opening.pk))
    with pytest.raises(Http404):
        read_thread(outsider, question)
