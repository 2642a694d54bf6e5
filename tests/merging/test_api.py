import pytest

from forum.models import Event, Post, Question
from tests.merging.rows import fresh


@pytest.fixture
def moderating(api, moderator):
    return api(moderator, scopes=("read", "write", "moderate"))


def url(question, rest=""):
    return f"/api/v1/questions/{question.pk}/{rest}"


def test_a_merge_is_previewed_made_read_and_undone(duplicate, target, solve, moderating, api):
    answer = solve(duplicate).accepted_answer
    before = [api().get(url(question)).json() for question in (duplicate, target)]

    preview = moderating.get(url(duplicate, "merge/preview/"), {"into": target.pk}).json()
    assert (preview["answers"], preview["accepted_answer"], preview["also_accepted"]) == (1, answer.pk, None)

    merged = moderating.post(url(duplicate, "merge/"), {"into": target.pk, "reason": "Same"}).json()
    assert (merged["merged_into"], merged["merged_by"], merged["merge_reason"]) == (
        target.pk,
        "moderator",
        "Same",
    )
    assert api().get(url(duplicate)).json() == merged

    combined = api().get(url(target)).json()
    assert combined["solved"]
    assert [(each["id"], each["question"], each["accepted"]) for each in combined["answers"]] == [
        (answer.pk, duplicate.pk, True)
    ]
    assert [each["body"] for each in combined["duplicates"]] == ["It fails for me too."]

    assert moderating.post(url(duplicate, "unmerge/")).json()["merged_into"] is None
    assert [api().get(url(question)).json() for question in (duplicate, target)] == before


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ({}, "into: This field is required."),
        ({"into": "x"}, "into: A valid integer is required."),
        ({"into": 10**15}, "There is no question"),
        ({"into": 10**30}, "less than or equal to"),
        ({"into": 1, "reason": "x" * 501}, "reason: "),
        ([], "Expected a dictionary"),
    ],
)
def test_a_bad_merge_says_what_is_wrong(body, problem, duplicate, moderating):
    response = moderating.post(url(duplicate, "merge/"), body)

    assert response.status_code == 400
    assert problem in response.json()["error"]["message"]


def test_cycles_and_needless_unmerges_are_refused(duplicate, target, merge, moderating):
    merge(duplicate, target)

    refusals = [
        moderating.post(url(target, "merge/"), {"into": duplicate.pk}),
        moderating.get(url(target, "merge/preview/"), {"into": duplicate.pk}),
        moderating.post(url(target, "merge/"), {"into": target.pk}),
        moderating.post(url(target, "unmerge/")),
    ]

    assert [each.status_code for each in refusals] == [400] * 4
    assert fresh(target).merged_into is None


def test_merging_needs_a_moderator_and_the_moderate_scope(duplicate, target, moderator, api):
    clients = [api(), api(duplicate.author), api(moderator)]

    statuses = [client.post(url(duplicate, "merge/"), {"into": target.pk}).status_code for client in clients]

    assert statuses == [401, 403, 403]


def test_a_moderator_accepts_for_an_absent_asker_and_says_why(answer, moderating):
    accepted = moderating.post(f"/api/v1/answers/{answer.pk}/accept/", {"reason": "They said so."}).json()

    assert (accepted["accepted"], accepted["accepted_by_moderator"]) == (True, True)
    assert Event.objects.get(kind="accepted").reason == "They said so."


def test_a_question_tells_its_source_and_its_threads_state(duplicate, target, third, merge, api):
    Question.objects.filter(pk=duplicate.pk).update(duplicate_of=third)
    Question.objects.filter(pk=target.pk).update(closed_at=target.created_at, closed_reason="Old")
    Post.objects.filter(question=duplicate).update(source_url="https://example.org/1", licence="CC BY-SA 4.0")
    merge(duplicate, target)

    given = api().get(url(duplicate)).json()

    assert (given["closed"], given["closed_reason"], given["locked"]) == (True, "Old", False)
    assert (given["source_url"], given["licence"]) == ("https://example.org/1", "CC BY-SA 4.0")
    assert given["duplicate_of"] == third.pk
