import pytest

from forum.actions.following import follow
from unstuck.api.schema.document import read_schema

LISTS = [
    path
    for path, operations in read_schema()["paths"].items()
    if "{" not in path
    and any(each["name"] == "cursor" for each in operations.get("get", {}).get("parameters", []))
]


def pages_of(client, address):
    while address:
        page = client.get(address).json()
        yield page["results"]
        address = page["next"]


def test_every_list_refuses_a_made_up_cursor_or_limit(api, admin):
    client = api(admin, ["read", "moderate"])
    wrong = [("cursor", "x"), ("cursor", "\0"), ("cursor", "9" * 5000), ("cursor", "-1"), ("limit", "0")]

    assert len(LISTS) > 10
    for path in LISTS:
        for name, value in wrong:
            reply = client.get(path, {name: value})
            assert (reply.status_code, list(reply.json()["error"]["fields"])) == (400, [name]), (path, value)
        assert client.get(path, {"cursor": "9" * 18}).status_code < 500, path


def test_a_row_that_comes_between_pages_makes_none_repeat(api, ask, outsider):
    questions = [ask(title=f"Thread {number}") for number in range(5)]
    for question in questions[:4]:
        follow(user=outsider, subject=question)
    pages = pages_of(api(outsider), "/api/v1/following/questions/?limit=2")

    first = next(pages)
    follow(user=outsider, subject=questions[4])

    ids = [[row["id"] for row in page] for page in (first, *pages)]
    assert ids == [[questions[3].pk, questions[2].pk], [questions[1].pk, questions[0].pk]]


@pytest.mark.parametrize("route", ["tags/?q=gpu", "causes/?q=cudnn"])
def test_a_ranking_keeps_its_order_and_filter_from_page_to_page(api, ask, route):
    ask(tags=["gpu-a", "gpu-b", "gpu-c", "other"])
    [whole] = pages_of(api(), f"/api/v1/{route}")

    pages = list(pages_of(api(), f"/api/v1/{route}&limit=1"))

    assert len(pages) > 1
    assert pages == [[row] for row in whole]


def test_a_posted_search_goes_on_by_posting_to_next(api, ask, work):
    asked = {ask(f"Warmup, take {number}.", title=f"Take {number}").pk for number in range(3)}
    work()
    query = {"q": "warmup", "limit": 2}

    first = api().post("/api/v1/search/", query).json()
    last = api().post(first["next"], query).json()

    assert sorted(each["thread"]["id"] for each in first["results"] + last["results"]) == sorted(asked)
    assert (first["total"], last["next"]) == (3, None)
