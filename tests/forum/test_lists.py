import pytest
from django.utils import timezone

from forum.actions.editing import delete_post, edit_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_answer
from forum.lists import Tab, read_tab
from forum.models import Question, Tag
from forum.tags import tag_counts


def titles(tab, **options):
    return [row.question.title for row in read_tab(tab, **options).rows]


def test_each_tab_holds_its_own_threads(ask, solve, asker, helper):
    ask(title="waiting")
    post_answer(author=helper, question=ask(title="answered"), body="Maybe")
    solve(ask(title="solved"))
    Question.objects.filter(pk=ask(title="completed").pk).update(closed_as_completed=True)
    delete_post(actor=helper, post=post_answer(author=helper, question=ask(title="withdrawn"), body="No"))
    delete_post(actor=asker, post=ask(title="deleted").opening)

    assert titles(Tab.NEWEST) == ["withdrawn", "completed", "solved", "answered", "waiting"]
    assert titles(Tab.UNANSWERED) == ["withdrawn", "waiting"]
    assert titles(Tab.SOLVED) == ["completed", "solved"]
    assert [row.answers for row in read_tab(Tab.NEWEST).rows] == [0, 0, 1, 1, 0]


def test_a_removed_tag_neither_lists_nor_counts_its_thread(ask, asker):
    ask(title="kept", tags=["gpu"])
    edit_post(editor=asker, post=ask("text", tags=["gpu"]).opening, body="text", remove_tags=["gpu"])

    assert titles(Tab.NEWEST, tag=Tag.objects.get(name="gpu")) == ["kept"]
    assert tag_counts() == [("gpu", 1)]


def test_pages_miss_no_thread_even_among_those_of_one_moment(ask):
    ids = [ask("text").pk for _ in range(5)]
    Question.objects.update(created_at=timezone.now())

    pages = [read_tab(Tab.NEWEST, size=2)]
    while pages[-1].next_after:
        pages.append(read_tab(Tab.NEWEST, size=2, after=pages[-1].next_after))

    assert [row.question.pk for page in pages for row in page.rows] == ids[::-1]


@pytest.mark.parametrize("tab", list(Tab))
def test_a_tags_pages_hold_its_own_threads_and_those_that_gained_it_by_a_merge(ask, solve, moderator, tab):
    for number in range(12):
        question = ask("text", tags=["gpu"] if number % 3 == 0 else [])
        if number % 3 == 1 or number == 6:
            merge_questions(actor=moderator, duplicate=ask("text", tags=["gpu"]), target=question)
        if number % 2:
            solve(question)
    tag = Tag.objects.get(name="gpu")
    expected = [row.question for row in read_tab(tab).rows if "gpu" in row.tags]

    pages = [read_tab(tab, tag=tag, size=3)]
    while pages[-1].next_after:
        pages.append(read_tab(tab, tag=tag, size=3, after=pages[-1].next_after))

    assert [row.question for page in pages for row in page.rows] == expected
    assert len(expected) == (8 if tab == Tab.NEWEST else 4)
