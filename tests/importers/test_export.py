import gzip
import io
import json

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from forum.actions.accepting import accept_answer
from forum.actions.editing import delete_post, edit_post
from forum.actions.merging import merge_questions, unmerge_question
from forum.actions.posting import post_answer, post_comment
from forum.actions.voting import cast_vote
from forum.models import Post, Question, User
from forum.tags import tags_of
from tests.importers.records import thread


def export():
    output = io.StringIO()
    call_command("export", stdout=output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


def as_readers_see_it():
    def post(each):
        parent = each.parent and each.parent.body
        created = each.question.created_at if each.is_question else each.created_at
        return each.kind, each.body, str(each.author), created, each.score, each.licence, parent

    return {
        question.title: (
            question.created_at,
            sorted(tags_of(question)),
            question.accepted_answer and question.accepted_answer.body,
            question.closed_as_completed,
            [str(each) for each in (question.duplicate_of, question.merged_into, question.merged_root)],
            sorted((post(each) for each in question.posts.all()), key=str),
        )
        for question in Question.objects.all()
    }


@pytest.fixture
def forum(import_threads, ask, asker, helper, moderator, work):
    """Threads from here and elsewhere, with a chain of merges whose target comes last."""
    import_threads(
        thread(1, url="https://stackoverflow.com/q/1", author="Ada", score=4, closed_as_completed=True),
        thread(
            2,
            url="https://stackoverflow.com/q/2",
            duplicate_of=1,
            answers=[{"body": "Old", "accepted": True}],
        ),
    )
    post_answer(author=helper, question=Question.objects.get(source_id="1"), body="Written here")
    last, middle, target = (ask(title=title, tags=[title]) for title in ("last", "middle", "target"))
    accept_answer(actor=asker, answer=post_answer(author=helper, question=target, body="Its own"))
    answer = post_answer(author=helper, question=last, body="A duplicate’s")
    post_comment(author=asker, parent=answer, body="Thanks")
    cast_vote(voter=asker, post=answer, value=1)
    work()
    edit_post(editor=asker, post=target.opening, body=target.opening.body, remove_tags=["torch"])
    merge_questions(actor=moderator, duplicate=last, target=middle)
    merge_questions(actor=moderator, duplicate=middle, target=target)
    accept_answer(actor=moderator, answer=answer)
    work()


def test_an_export_imports_whole_into_an_empty_forum(forum, run_import, tmp_path):
    before, records = as_readers_see_it(), export()
    call_command("export", tmp_path / "forum.jsonl.gz", stdout=io.StringIO())
    with gzip.open(tmp_path / "forum.jsonl.gz") as file:
        assert [json.loads(line) for line in file] == records
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        cursor.execute("TRUNCATE forum_question, forum_user, forum_identity CASCADE")

    assert run_import(tmp_path / "forum.jsonl.gz").status == 0
    assert as_readers_see_it() == before
    assert before["target"][2] == "A duplicate’s"
    assert export() == records
    assert not User.objects.filter(kind=User.Kind.PERSON).exists()


def test_a_forums_own_export_adds_and_undoes_nothing(forum, import_threads, moderator):
    records = export()
    unmerge_question(actor=moderator, duplicate=Question.objects.get(title="middle"))
    before, users = as_readers_see_it(), User.objects.count()
    result = import_threads(*records)

    assert result.output.startswith("Imported 0 threads, 0 answers and 0 comments.")
    assert (as_readers_see_it(), User.objects.count()) == (before, users)


def test_only_public_content_is_exported(ask, question, answer, asker, helper):
    post_comment(author=asker, parent=answer, body="On a deleted answer")
    delete_post(actor=helper, post=answer)
    delete_post(actor=asker, post=ask(title="Deleted").opening)
    edit_post(editor=asker, post=question.opening, body="As it is now")
    User.objects.filter(pk=asker.pk).update(kind=User.Kind.DELETED, password="!")

    [record] = export()
    assert (record["body"], record["answers"], record["author"]) == ("As it is now", [], None)
    assert "@example.org" not in json.dumps(record)


def test_a_record_has_the_plain_formats_fields_and_whole_image_addresses(ask, helper):
    image = f"/uploads/{'a' * 32}.png"
    question = ask(body=f"![Image]({image})")
    post_answer(author=helper, question=question, body="Yes")

    [record] = export()
    assert record.keys() >= {"id", "title", "body", "tags", "created", "url", "answers", "duplicate_of"}
    assert record["body"] == f"![Image]({settings.SITE_URL}{image})"
    assert record["url"] == settings.SITE_URL + question.get_absolute_url()
    assert record["answers"][0]["author"]["name"] == "helper"


def test_a_failed_export_leaves_the_last_one(question, tmp_path, monkeypatch):
    path = tmp_path / "forum.jsonl"
    path.write_text("earlier")
    monkeypatch.setattr(Post, "get_absolute_url", lambda post: (tmp_path / "absent").read_text())
    with pytest.raises(CommandError, match="Cannot write to"):
        call_command("export", path)

    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]
