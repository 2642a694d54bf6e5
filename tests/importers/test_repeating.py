from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from forum.actions import importing
from forum.actions.accepting import unaccept_answer
from forum.actions.editing import delete_post, edit_post
from forum.actions.merging import merge_questions
from forum.importers import batches, inputs, run
from forum.importers.context import Context
from forum.importers.scratch import scratch_folder
from forum.lists import Tab, newest_in
from forum.models import Post, Question, Tag
from forum.tags import tags_of
from tests.importers.records import thread


def bodies(question):
    return list(question.posts.filter(deleted_at=None).order_by("pk").values_list("body", flat=True))


def test_the_same_threads_under_another_name_are_not_rendered_or_stored_again(import_threads, monkeypatch):
    records = [thread(1, answers=[{"body": "+1"}, {"body": "+1", "accepted": True}]), thread(2)]
    import_threads(*records)
    monkeypatch.setattr(importing, "prepare", None)
    result = import_threads(*reversed(records), name="copy.jsonl")

    assert Post.objects.count() == 4
    assert "Threads that were here already: 2" in result.output


def test_a_later_file_adds_replies_and_the_acceptance_in_any_order(import_threads):
    import_threads(thread(1, answers=[{"body": "First"}]))
    later = [{"body": "Second", "accepted": True}, {"body": "First", "comments": [{"body": "Thanks"}]}]
    result = import_threads(thread(1, answers=later, closed_as_completed=True))

    question = Question.objects.get()
    assert bodies(question) == ["The text of 1", "First", "Second", "Thanks"]
    assert (question.accepted_answer.body, question.closed_as_completed) == ("Second", True)
    assert "Of those, with something new: 1" in result.output


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize(
    "solution", [{"closed_as_completed": True}, {"answers": [{"body": "Found it", "accepted": True}]}]
)
def test_a_solved_thread_is_among_its_tags_solved_ones(import_threads, solution, is_later):
    if is_later:
        import_threads(thread(1, tags=["gpu"]))
    import_threads(thread(1, tags=["gpu"], **solution))

    assert newest_in(Tab.SOLVED, tag=Tag.objects.get(name="gpu"), limit=2) == [Question.objects.get().pk]


def test_a_later_acceptance_reaches_the_thread_that_its_question_is_merged_into(
    import_threads, moderator, question
):
    import_threads(thread(1))
    merge_questions(actor=moderator, duplicate=Question.objects.get(source_id="1"), target=question)
    import_threads(thread(1, answers=[{"body": "Found it", "accepted": True}]))

    question.refresh_from_db()
    assert question.accepted_answer.body == "Found it"


def test_what_was_done_here_is_never_undone(import_threads, moderator):
    answers = [{"body": "Right", "accepted": True}, {"body": "Rude"}]
    import_threads(thread(1, answers=answers, tags=["bug"]), thread(2))
    question, removed = Question.objects.order_by("pk")
    edit_post(editor=moderator, post=question.opening, title="Better", body="Clearer", remove_tags=["bug"])
    unaccept_answer(actor=moderator, answer=question.accepted_answer)
    delete_post(actor=moderator, post=question.posts.get(body="Rude"))
    delete_post(actor=moderator, post=removed.opening)

    result = import_threads(thread(1, answers=answers, tags=["bug"]), thread(2, answers=answers))

    question.refresh_from_db()
    assert result.status == 0
    assert (question.title, bodies(question)) == ("Better", ["Clearer", "Right"])
    assert (question.accepted_answer, tags_of(question), bodies(removed)) == (None, [], [])


def test_two_sites_and_two_repositories_may_use_the_same_id(import_threads):
    urls = ["https://a.example/t/1", "https://b.example/t/1"]
    urls += ["https://github.com/acme/one/issues/1", "https://github.com/acme/two/issues/1"]
    import_threads(*(thread(1, url=url, answers=[{"body": "Same words"}]) for url in urls))

    assert list(Question.objects.values_list("source_id", flat=True)) == ["1"] * 4
    assert Post.objects.count() == 8


def test_an_id_that_another_thread_has_is_reported_until_the_site_is_named(import_threads):
    import_threads(thread(1))
    other = thread(1, title="Unrelated", body="Quite different")
    refused = import_threads(other)
    assert refused.status == 1
    assert "line 1: another thread, “Question 1”, has the id '1'" in refused.errors

    assert import_threads(other, options=["--site", "wiki.example"]).status == 0
    assert import_threads(thread(1, title="Retitled at the source")).status == 0
    assert Question.objects.count() == 2


def test_two_threads_of_one_site_that_share_an_id_are_reported_but_an_edited_one_is_not(import_threads):
    other = {"title": "Unrelated", "body": "Quite different"}
    result = import_threads(
        thread(1, url="https://wiki.example/a"),
        thread(1, url="https://wiki.example/a", **other),
        thread(1, url="https://wiki.example/b", **other),
    )

    assert "line 3: another thread, “Question 1”, has the id '1'. Give this one an id" in result.errors
    assert "1 problem" in result.errors


def test_a_duplicate_finds_its_original_in_a_later_run_and_is_not_merged(import_threads):
    import_threads(thread("gh:2", duplicate_of="so:1", url="https://github.com/acme/trainer/issues/2"))
    result = import_threads(thread("so:1", url="https://stackoverflow.com/q/1"))

    duplicate = Question.objects.get(source_id="gh:2")
    assert (duplicate.duplicate_of.source_id, duplicate.merged_into) == ("so:1", None)
    assert "Duplicates linked to their original: 1" in result.output


def test_a_bare_number_is_not_looked_for_on_another_site(import_threads):
    import_threads(thread(2, duplicate_of=1, url="https://a.example/2"), thread(1, url="https://b.example/1"))

    assert Question.objects.get(source_id="2").duplicate_of is None


def test_an_interrupted_import_keeps_whole_batches_and_can_go_on(import_threads, monkeypatch):
    records = [thread(number, answers=[{"body": f"Answer {number}"}]) for number in range(5)]
    prepare = importing.prepare

    def interrupted(*, body, **others):
        if body == "Answer 3":
            raise KeyboardInterrupt
        return prepare(body=body, **others)

    monkeypatch.setattr(batches, "BATCH_THREADS", 2)
    monkeypatch.setattr(importing, "prepare", interrupted)
    stopped = import_threads(*records)
    assert (stopped.status, Post.objects.count()) == (130, 4)
    assert "Imported 2 threads" in stopped.output
    assert "Run the same command again" in stopped.errors

    monkeypatch.setattr(importing, "prepare", prepare)
    assert import_threads(*records).status == 0
    assert (Question.objects.count(), Post.objects.count()) == (5, 10)


def test_a_thread_that_the_database_refuses_costs_only_itself(import_threads):
    reply = {"source": "jsonl", "id": "shared", "body": "In two threads"}
    exported = {"unstuck_export": 1, "source": "jsonl", "answers": [reply]}
    result = import_threads(thread(1, **exported), thread(2, **exported), thread(3))

    assert "line 2: it cannot be stored" in result.errors
    assert sorted(Question.objects.values_list("source_id", flat=True)) == ["1", "3"]


@pytest.mark.django_db(transaction=True)
def test_two_imports_at_once_make_no_duplicates(save, tmp_path):
    path = save("threads.json", [thread(n, author="Ada", answers=[{"body": "Yes"}]) for n in range(20)])

    def load(_):
        context, problems = Context(scratch=tmp_path), []
        one = run.Run(context=context, on_problem=problems.append)
        one.take(inputs.read([str(path)], context))
        connection.close()
        return one.summary.new, problems

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(load, range(2))) == [(0, []), (20, [])]
    assert Post.objects.count() == 40


def test_what_a_killed_import_left_on_disk_is_removed_and_a_running_one_s_is_not(tmp_path):
    left = tmp_path / "import-killed"
    left.mkdir()
    (left / "stage.sqlite3").touch()

    with scratch_folder(tmp_path) as first, scratch_folder(tmp_path) as second:
        assert set(tmp_path.glob("import-*")) == {first, second}

    assert not list(tmp_path.glob("import-*"))
