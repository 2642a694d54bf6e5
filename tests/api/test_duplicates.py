import pytest

from tests import texts

QUEUE = "/api/v1/duplicates/"


@pytest.fixture
def bot(api, moderator):
    return api(moderator, ("read", "write", "moderate"))


@pytest.fixture
def ids(ask, work):
    """Three threads with one error, oldest first."""
    bodies = [f"On torch {version}.\n\n{texts.SHAPE_ERROR}" for version in ("2.1.0", "2.1.0", "2.6.0")]
    questions = [ask(body, title=f"Thread {number}") for number, body in enumerate(bodies)]
    work()
    return [question.pk for question in questions]


def every(bot, address):
    page = bot.get(address, {"limit": 1}).json()
    results = page["results"]
    while page["next"]:
        page = bot.get(page["next"]).json()
        results += page["results"]
    return results


def pairs(bot):
    return [(pair["duplicate"]["id"], pair["into"]["id"]) for pair in every(bot, QUEUE)]


def test_a_suggestion_heads_the_queue_with_its_evidence(api, bot, helper, ids):
    a, b, c = ids
    suggested = api(helper).post(f"/api/v1/questions/{c}/suggest-duplicate/", {"other": a, "note": "Alike"})

    first = bot.get(QUEUE).json()["results"][0]
    assert (suggested.status_code, first["suggestions"]) == (201, [suggested.json()])
    assert (first["match"]["strength"], first["marked_by_source"]) == ("strong", False)
    assert first["differences"] == [{"name": "torch", "duplicate": ["2.6.0"], "into": ["2.1.0"]}]
    assert pairs(bot)[0] == (c, a)
    assert sorted(pairs(bot)) == [(b, a), (c, a), (c, b)]


def test_pairs_are_rejected_listed_and_reopened(bot, ids):
    a, b, c = ids
    assert bot.post(f"{QUEUE}reject/", {"questions": [b, c], "into": a}).status_code == 200
    assert pairs(bot) == [(c, b)]
    assert [(each["question"], each["other"]) for each in every(bot, f"{QUEUE}rejected/")] == [(c, a), (b, a)]
    assert "not to be duplicates" in bot.post(f"{QUEUE}merge/", {"questions": [b], "into": a}).text

    bot.post(f"{QUEUE}reopen/", {"questions": [b], "into": a})
    assert sorted(pairs(bot)) == [(b, a), (c, b)]


def test_a_group_is_previewed_merged_and_unmerged(bot, ids):
    a, b, c = ids
    (group,) = every(bot, f"{QUEUE}groups/")
    members = bot.get(f"{QUEUE}groups/{group['fingerprint']}/", {"cause": group["cause"], "limit": 1}).json()
    rest = bot.get(members["next"]).json()
    assert [members["into"]["id"], members["results"][0]["id"], rest["results"][0]["id"]] == ids
    assert (group["threads"], rest["next"]) == (3, None)

    chosen = {"questions": [b, c], "into": a}
    assert bot.get(f"{QUEUE}merge/preview/", chosen).json()["thread"] == a
    assert bot.post(f"{QUEUE}merge/", chosen | {"reason": "One bug"}).json() == chosen
    merged = [(each["question"], each["into"], each["reason"]) for each in every(bot, f"{QUEUE}merged/")]
    assert merged == [(c, a, "One bug"), (b, a, "One bug")]

    bot.post(f"{QUEUE}unmerge/", chosen)
    assert every(bot, f"{QUEUE}merged/") == []


def test_bad_input_is_explained(bot, question):
    for questions, message in [
        ([], "at least 1"),
        ([0.5], "valid integer"),
        ([10**30], "less than"),
        ([10**15], "There is no question"),
        ([question.pk], "its own duplicate"),
        (list(range(1, 60)), "no more than 50"),
    ]:
        refused = bot.post(f"{QUEUE}reject/", {"questions": questions, "into": question.pk})
        assert refused.status_code == 400
        assert message in refused.json()["error"]["message"]
    assert list(bot.get(QUEUE, {"cursor": "x"}).json()["error"]["fields"]) == ["cursor"]
    assert bot.get(f"{QUEUE}groups/none/").status_code == 404


def test_the_queue_needs_the_moderate_scope(api, moderator):
    client = api(moderator)
    reading = ["", "groups/", "groups/abc/", "merged/", "rejected/", "merge/preview/"]

    assert {client.get(QUEUE + route).status_code for route in reading} == {403}
    assert client.post(f"{QUEUE}merge/", {"questions": [1], "into": 2}).status_code == 403
