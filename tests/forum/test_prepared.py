import pytest
from django.db import connection, transaction
from django.urls import reverse

from forum.addresses import address
from forum.arrays import among
from forum.models import Post, Question
from forum.prepared import prepared


def posts_in(question_ids: list[int], least: int, *, newest_first: bool):
    posts = Post.objects.filter(among("question", question_ids), score__gte=least, body__regex="[^%]")
    return posts.select_related("author").order_by("-pk" if newest_first else "pk")


def titled(title: str):
    return Question.objects.filter(title=title).values_list("pk", flat=True)


def plans():
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement, generic_plans FROM pg_prepared_statements")
        return dict(cursor.fetchall())


def test_each_connection_tunes_the_planner_itself(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, setting FROM pg_settings WHERE source = 'session'")

        assert {("jit", "off"), ("random_page_cost", "1.1")} <= set(cursor.fetchall())


@pytest.mark.parametrize("newest_first", [True, False])
def test_it_gives_what_the_queryset_gives(question, answer, ask, newest_first, django_assert_num_queries):
    ask()
    expected = list(posts_in([question.pk], 0, newest_first=newest_first))

    with django_assert_num_queries(1):
        found = prepared(posts_in)([question.pk], 0, newest_first=newest_first)
        assert [post.author for post in found] == [post.author for post in expected]

    fields = [field.attname for field in Post._meta.concrete_fields]
    assert len(found) == 2
    assert [[getattr(post, name) for name in fields] for post in found] == [
        [getattr(post, name) for name in fields] for post in expected
    ]


def test_one_plan_serves_every_value(question):
    find = prepared(posts_in)
    before = plans()

    counts = [
        len(find(ids, least, newest_first=True)) for ids, least in [([], 0), ([question.pk], 2**40)] * 2
    ]

    assert counts == [0, 0, 0, 0]
    assert [used - before.get(sql, 0) for sql, used in plans().items() if used != before.get(sql)] == [4]


@pytest.mark.parametrize("title", ["it's", "100%s", "$1", "a\\", "'; --"])
def test_a_value_stays_a_value(ask, title):
    ask(title="another")
    question = ask(title=title)
    assert prepared(titled)(title) == [question.pk]


def test_it_outlives_a_rollback(question):
    find = prepared(titled)
    with transaction.atomic():
        find(question.title)
        transaction.set_rollback(True)
    assert find(question.title) == [question.pk]


def test_an_id_too_long_for_the_database_is_absent(client, question):
    assert client.get(f"/questions/{2**70}/").status_code == 404
    assert client.get(f"/questions/?after={-(2**70)}").status_code == 200


@pytest.mark.parametrize(
    ("route", "arguments"),
    [("home", []), ("vote", [7]), ("tag", ["c#"]), ("tag", ["2024"]), ("judge_cause", [12, "a-cause"])],
)
def test_an_address_is_what_django_would_make(route, arguments):
    assert address(route, *arguments) == reverse(route, args=arguments)


def test_a_threads_address_is_its_route():
    assert Question(pk=5, title="Größe 3").get_absolute_url() == reverse("thread", args=[5, "groe-3"])
