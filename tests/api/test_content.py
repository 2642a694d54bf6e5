"""Reading, commenting, voting and judging. tests/roles has who may."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forum.actions.bots import make_bot
from forum.actions.editing import delete_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer, post_comment
from forum.models import Post
from tests import texts
from triage.teaching.actions import Lesson, retire_cause, teach_cause

API = "/api/v1"
CAUSE = "torch-linear-input-size"


def listed(client, query=""):
    return [row["id"] for row in client.get(f"{API}/questions/?{query}").json()["results"]]


def queries_for(client, path):
    client.get(path)
    with CaptureQueriesContext(connection) as queries:
        client.get(path)
    return len(queries)


def test_paging_misses_and_repeats_nothing_while_questions_come_and_go(api, ask, asker):
    asked = [ask("Text") for _ in range(5)]
    first = api().get(f"{API}/questions/?limit=2").json()
    ask("Text")
    delete_post(actor=asker, post=asked[3].opening)
    second = api().get(first["next"]).json()
    third = api().get(second["next"]).json()

    found = [row["id"] for page in (first, second, third) for row in page["results"]]
    assert found == [question.pk for question in reversed(asked)]
    assert third["next"] is None


def test_the_filters_of_the_list_combine(api, ask, solve, helper, outsider, work):
    bare, solved = ask(tags=["slurm"]).pk, solve(ask("Text", tags=["slurm"])).pk
    answered = ask("Text", author=helper)
    post_answer(author=outsider, question=answered, body="Try this.")
    work()
    expected = {
        "tag=slurm": [solved, bare],
        "tag=nothing": [],
        "solved=true": [solved],
        "solved=false": [answered.pk, bare],
        "tag=slurm&solved=false": [bare],
        "unanswered=true": [bare],
        "unanswered=false": [answered.pk, solved],
        "author=HELPER": [answered.pk],
        "answered_by=helper": [solved],
        f"cause={CAUSE}": [bare],
    }

    assert {query: listed(api(), query) for query in expected} == expected
    assert api().get(f"{API}/questions/?author=nobody").json()["error"]["fields"].keys() == {"author"}
    assert api().get(f"{API}/questions/?solved=perhaps").json()["error"]["fields"].keys() == {"solved"}


def test_only_its_asker_lists_a_deleted_question(api, question, asker, outsider):
    delete_post(actor=asker, post=question.opening)

    assert listed(api(asker), "author=asker") == [question.pk]
    assert listed(api(outsider), "author=asker") == listed(api(asker)) == []


def test_lists_and_threads_cost_the_same_queries_however_long(api, ask, question, answer, helper, outsider):
    client, bot = api(outsider), make_bot(owner=helper, username="bot")
    paths = [f"{API}/questions/", f"{API}/questions/{question.pk}/", f"{API}/answers/{answer.pk}/"]
    post_comment(author=helper, parent=answer, body="Text")
    short = [queries_for(client, path) for path in paths]
    for _ in range(3):
        ask("Text", author=bot)
        post_answer(author=bot, question=question, body="Text")
        post_comment(author=bot, parent=answer, body="Text")

    assert [queries_for(client, path) for path in paths] == short


def test_comments_are_inside_their_posts_and_say_who_is_a_bot(api, question, answer, helper):
    bot = api(make_bot(owner=helper, username="bot"))
    on_question = bot.post(f"{API}/questions/{question.pk}/comments/", {"body": "<b onclick=x>Hm</b>"}).json()
    on_answer = api(helper).post(f"{API}/answers/{answer.pk}/comments/", {"body": "Also"}).json()

    thread = api().get(f"{API}/questions/{question.pk}/").json()

    assert thread["comments"] == [on_question] == [api().get(f"{API}/comments/{on_question['id']}/").json()]
    assert thread["answers"] == [api().get(f"{API}/answers/{answer.pk}/").json()]
    assert thread["answers"][0]["comments"] == [on_answer]
    assert (on_question["author_is_bot"], on_answer["author_is_bot"]) == (True, False)
    assert (on_question["parent"], on_answer["parent"]) == (thread["post"], answer.pk)
    assert "<b onclick" not in on_question["body_html"]


def test_a_post_with_no_author_is_no_bots(api, answer):
    Post.objects.update(author=None)

    reply = api().get(f"{API}/answers/{answer.pk}/").json()

    assert (reply["author"], reply["author_is_bot"]) == (None, False)


def test_a_deleted_answer_and_its_comments_look_absent(api, answer, asker, helper):
    comment = post_comment(author=asker, parent=answer, body="Thanks")
    assert api(helper).delete(f"{API}/answers/{answer.pk}/").status_code == 204

    for path in (f"answers/{answer.pk}", f"comments/{comment.pk}"):
        assert api().get(f"{API}/{path}/").status_code == 404
        assert api().get(f"{API}/{path}/revisions/").status_code == 404
    assert api(helper).get(f"{API}/answers/{answer.pk}/").json()["deleted"] is True


def test_a_route_serves_only_its_kind_of_post(api, answer, helper):
    assert api(helper).delete(f"{API}/comments/{answer.pk}/").status_code == 404
    assert api().get(f"{API}/answers/{answer.question.opening.pk}/").status_code == 404


def test_a_vote_gives_the_score_that_the_page_shows(api, ask, question, helper, outsider, moderator):
    duplicate, client = ask("Again"), api(outsider)
    api(helper).post(f"{API}/questions/{duplicate.pk}/vote/", {"value": 1})
    merge_questions(actor=moderator, duplicate=duplicate, target=question)
    url = f"{API}/questions/{question.pk}/"

    assert client.post(f"{url}vote/", {"value": 1}).json() == {"score": 2, "vote": 1}
    assert (client.get(url).json()["vote"], api().get(url).json()["vote"]) == (1, 0)
    assert client.post(f"{url}vote/", {"value": 0}).json() == {"score": 1, "vote": 0}
    assert client.post(f"{url}vote/", {"value": 2}).status_code == 400


def test_an_answer_says_whether_it_is_accepted(api, answer, asker):
    client, url = api(asker), f"{API}/answers/{answer.pk}"

    assert client.post(f"{url}/accept/").json()["accepted"] is True
    assert client.post(f"{url}/unaccept/").json()["accepted"] is False


def test_verdicts_are_tallied_and_a_fix_solves_the_thread(api, question, asker, helper, moderator, work):
    work()
    url = f"{API}/questions/{question.pk}"

    mine = api(helper).post(f"{url}/causes/{CAUSE}/judge/", {"verdict": "wrong"}).json()
    fix = api(asker).post(f"{url}/causes/{CAUSE}/fixed/").json()

    assert mine == {"cause": CAUSE, "right": 0, "wrong": 1, "verdict": "wrong"}
    assert api().get(f"{url}/verdicts/").json()["results"] == [mine | {"right": 1, "verdict": "none"}]
    assert api().get(f"{url}/").json()["accepted_answer"] == fix["id"]
    [record] = api(moderator, ["moderate"]).get(f"{API}/causes/-/records/").json()["results"]
    assert [record[name] for name in ("id", "threads", "right", "wrong", "fixed")] == [CAUSE, 1, 1, 1, 1]
    assert api(helper).post(f"{url}/causes/other/judge/", {"verdict": "right"}).status_code == 400


def test_errors_with_no_cause_are_listed_for_moderators(api, ask, moderator, work):
    newest = [ask(f"FrobnicationError: the sprocket {n} is out of phase", f"Sprocket {n}") for n in (1, 2)][
        -1
    ]
    work()

    page = api(moderator, ["moderate"]).get(f"{API}/causes/-/unexplained/").json()

    assert [(each["threads"], each["question"]) for each in page["results"]] == [(2, newest.pk)]
    assert api().get(f"{API}/causes/-/unexplained/").status_code == 401


def test_the_apis_own_address_leads_to_routes_that_exist(api, asker):
    index = api().get(f"{API}/").json()

    statuses = {api(asker).get(url).status_code for url in [index["reference"], *index["routes"].values()]}
    assert statuses <= {200, 400, 405}  # triage takes a POST, and search needs words
    assert api().get(index["routes"]["schema"]).json()["openapi"] == "3.1.0"


def test_a_cause_is_read_in_full_until_it_is_retired(api, question, solve, moderator, work):
    solve(question)
    work()
    lesson = Lesson(title="Ours", family="shape", explanation="", fix="Wait.", needs_error=True, phrase="")
    taught = teach_cause(actor=moderator, answer=question.accepted_answer, lesson=lesson)

    known, ours = (api().get(f"{API}/causes/{each}/").json() for each in (CAUSE, taught.cause_id))
    retire_cause(actor=moderator, cause=taught)

    assert (known["family"], known["taught"]) == ("shape", False)
    assert "Linear" in known["programs"]["wrong"]
    assert (ours["fix"], ours["taught"], ours["programs"]) == ("Wait.", True, None)
    assert api().get(f"{API}/causes/{taught.cause_id}/").status_code == 404


@pytest.mark.parametrize(("age", "status", "chosen"), [(0, 202, "KeyError"), (1, 400, "RuntimeError")])
def test_an_error_is_chosen_from_the_report_that_was_read(api, ask, asker, work, age, status, chosen):
    question = ask(f"{texts.SHAPE_ERROR}\n\nEarlier it said\n\nKeyError: 'label'")
    work()
    client, url = api(asker), f"{API}/questions/{question.pk}/triage/"
    report = client.get(url).json()
    position = [error["type"] for error in report["errors"]].index("KeyError")

    reply = client.post(f"{url}error/", {"position": position, "generation": report["generation"] - age})
    work()

    assert (reply.status_code, client.get(url).json()["error"]["type"]) == (status, chosen)


def test_a_corrected_fact_is_in_the_next_report(api, question, asker, work):
    client = api(asker)
    reply = client.post(f"{API}/questions/{question.pk}/triage/facts", {"name": "CUDA", "values": ["12.4"]})
    work()

    assert client.get(reply.json()["triage"]).json()["environment"]["cuda"] == ["12.4"]
