import bz2
import gzip
import io
import json
import tracemalloc
from datetime import UTC, datetime

import pytest

from forum.importers import json_values
from forum.models import Event, Post, Question, Revision, User
from forum.models.questions import UNDATED
from forum.tags import tags_of
from tests import texts
from tests.importers.records import thread
from triage.models import Report


def titles():
    return list(Question.objects.order_by("pk").values_list("title", flat=True))


def test_a_thread_comes_in_with_all_that_its_record_says(import_threads):
    answers = [
        {"body": "Is it on the GPU?", "accepted": False, "comments": [{"body": "No.", "author": "Ada"}]},
        {"body": "Resize the layer.", "accepted": True, "score": 7, "author": {"id": 2, "name": "Grace"}},
    ]
    record = thread(
        "wiki:7", body=texts.SHAPE_ERROR, created="2021-03-04T07:06:07+02:00", author="Ada", score=-2
    )
    result = import_threads(record | {"answers": answers, "tags": ["GPU", "status: triage"]}, triage=True)

    assert (result.status, result.errors) == (0, "")
    assert result.output.startswith("Imported 1 thread, 2 answers and 1 comment.\n")
    question = Question.objects.get(source_id="wiki:7")
    assert question.created_at == question.opening.created_at == datetime(2021, 3, 4, 5, 6, 7, tzinfo=UTC)
    assert (str(question.author), question.opening.score) == ("Ada", -2)
    accepted = question.accepted_answer
    assert (accepted.body, accepted.score, str(accepted.author)) == ("Resize the layer.", 7, "Grace")
    comment = question.posts.get(kind="comment")
    assert (comment.parent.body, comment.author) == ("Is it on the GPU?", question.author)
    assert tags_of(question)[:2] == ["gpu", "status-triage"]
    assert Revision.objects.get(post=question.opening).tags_added == ["gpu", "status-triage"]
    assert Report.objects.get(post=question.opening).status == Report.Status.DONE


def test_the_run_is_one_event_and_nobody_hears_of_it(import_threads, asker, mailoutbox):
    import_threads(
        thread(1, body="@asker look", answers=[{"body": "@asker too", "accepted": True}]), triage=True
    )

    events = Event.objects.exclude(kind__in=[Event.Kind.TRIAGED, Event.Kind.DUPLICATE_SUGGESTED])
    assert [(event.kind, event.details["threads"]) for event in events] == [("imported", 1)]
    asker.refresh_from_db()
    assert (asker.unread, mailoutbox) == (0, [])


def test_a_name_from_another_site_is_not_linked_to_the_member_who_has_it_here(import_threads, asker):
    import_threads(thread("1", body=f"Thanks, @{asker.username}"))

    assert Question.objects.get().opening.body_html == f"<p>Thanks, @{asker.username}</p>"


def test_threads_that_break_the_forums_own_rules_come_in_whole(import_threads):
    long_title, long_body = "word " * 179 + "final", "A line of a long log\n" * 26_000
    result = import_threads(
        thread("empty", body=None, created=None),
        thread("long", title=long_title, body=long_body),
        thread("untitled", title="", body="```\n# Why does it hang?\n```"),
        thread("blank", title=" ", body=""),
        thread("nul\0", title="a\0b \ud83d", body="c\0d \udc00", tags=["\0", "\ud83d"], author="\0"),
    )

    assert (result.status, result.errors) == (0, "")
    assert titles()[1:] == [long_title, "Why does it hang?", "Untitled", "a\ufffdb \ufffd"]
    empty = Question.objects.get(source_id="empty")
    assert (empty.created_at, empty.opening.created_at, empty.opening.body) == (UNDATED, None, "")
    assert Question.objects.get(source_id="long").opening.body == long_body


def test_secrets_are_kept_nowhere(import_threads):
    token = "hf_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3o"
    record = thread(1, title=token, body=token, tags=[token], author=token, answers=[{"body": token}])
    result = import_threads(record | {"url": f"https://example.org/1?token={token}"})

    assert "Posts that had a secret taken out: 2" in result.output
    rows = [row for model in (Question, Post, Revision, User) for row in model.objects.values()]
    assert token.lower() not in str([rows, tags_of(Question.objects.get())]).lower()


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"id": 9, "title": "Cut', "not JSON: Unterminated string starting at column 20"),
        (b"[1, 2]", "a record must be an object, not a list"),
        (b'{"title": "No id"}', "id is missing"),
        (b'{"id": 9}', "a thread needs a title or a body"),
        (b'{"id": 9, "title": ["a"]}', "title must be text, not a list"),
        (b'{"id": 9, "title": "", "created": "01/02/2024"}', "created must be an ISO date"),
        (b'{"id": 9, "title": "", "answers": [{"score": 1e40}]}', "answers[0].score must be a whole number"),
        (b'{"id": 9, "title": "caf\xe9"}', "it is not UTF-8"),
        (b'{"id": 9, "title": "", "unstuck_export": 99}', "this is version 99 of the export format"),
    ],
)
def test_a_bad_record_is_reported_with_its_line_while_the_rest_goes_in(run_import, save, line, reason):
    first, last = (json.dumps(thread(number)).encode() for number in (1, 2))
    result = run_import(save("threads.jsonl", b"\n".join([first, b"", line, last])))

    assert result.status == 1
    assert f"threads.jsonl, line 3: {reason}" in result.errors
    assert titles() == ["Question 1", "Question 2"]


RECORDS = [thread(1, body="naïve\u2028\ud83d"), thread(2)]
LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS)
SAVED = {
    "windows.jsonl": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "powershell.jsonl": LINES.encode("utf-16"),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "fast.jsonl.bz2": bz2.compress(LINES.encode(), compresslevel=1),
    "no-suffix": gzip.compress(LINES.encode()),
    "misnamed.txt": LINES,
    "array.json": json.dumps(RECORDS),
    "array.jsonl": "\ufeff" + json.dumps(RECORDS, indent=2),
    "pages.json": "".join(json.dumps([record]) for record in RECORDS),
    "wrapped.json": json.dumps({"count": 2, "threads": RECORDS}),
    "jq.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_are_read_as_people_save_them(run_import, save, name):
    result = run_import(save(name, SAVED[name]))

    assert (result.status, result.errors) == (0, "")
    assert titles() == ["Question 1", "Question 2"]
    assert Question.objects.get(source_id="1").opening.body == "naïve\u2028\ufffd"


def test_what_pandas_writes_is_the_same_thread(import_threads):
    absent = float("nan")
    record = thread(12.0, title="\x1b[31mFAILED\x1b[0m", body=absent, tags=absent, created=1_700_000_000_500)
    import_threads(record)

    question = Question.objects.get()
    assert (question.source_id, question.title, question.opening.body) == ("12", "FAILED", "")
    assert question.created_at == datetime(2023, 11, 14, 22, 13, 20, 500_000, UTC)


def test_an_array_reports_lines_too_and_keeps_what_came_before_a_cut(run_import, save):
    text = '[\n{"id": 1, "title": "Whole"},\n{\n"title": "No id"},\n{"id": 3, "tit'
    result = run_import(save("threads.json", text))

    assert "line 3: id is missing" in result.errors
    assert "line 5: the JSON is broken or cut short here" in result.errors
    assert titles() == ["Whole"]


@pytest.mark.parametrize("chunk", [1, 5, 13, 17])
def test_an_array_is_read_alike_wherever_it_is_cut_into_pieces(monkeypatch, chunk):
    monkeypatch.setattr(json_values, "CHUNK", chunk)
    text = json.dumps([{"body": "😀 and \\ud83d and \ud83d and \\😀", "score": 2.0, "id": 10**30}])

    assert list(json_values.read_values(io.StringIO(text), text)) == [
        (1, {"body": "😀 and \\ud83d and \ufffd and \\😀", "score": 2.0, "id": 10**30})
    ]


def test_an_array_on_one_line_is_not_held_in_memory():
    text = io.StringIO(json.dumps([{"body": "log " * 5_000}] * 500))
    tracemalloc.start()
    count = sum(1 for _ in json_values.read_values(text, "[{"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert count == 500
    assert peak < 2_000_000  # of 10 MB


def test_a_cut_download_keeps_its_start_and_says_so(run_import, save):
    lines = "".join(f"{json.dumps(thread(number))}\n" for number in range(3))
    result = run_import(save("threads.jsonl.gz", gzip.compress(lines.encode())[:-8]))

    assert result.status == 1
    assert "threads.jsonl.gz: it is damaged or cut short" in result.errors
    assert len(titles()) == 3


def test_a_dry_run_counts_as_a_real_one_and_stores_nothing(import_threads):
    records = [thread(1), thread(2), thread(1, answers=[{"body": "Later"}]), {"id": 3}]
    dry = import_threads(*records, options=["--dry-run"])
    assert (Question.objects.count(), Event.objects.count()) == (0, 0)

    real = import_threads(*records)
    assert (dry.status, dry.errors) == (1, real.errors)
    assert real.output.startswith(dry.output.replace("Would import", "Imported"))


def test_tags_choose_which_threads_come_in(import_threads):
    result = import_threads(
        thread(1, tags=["High Priority"]), thread(2, tags=["docs"]), options=["--tags", "cuda,high priority"]
    )

    assert titles() == ["Question 1"]
    assert "Left out, threads with none of the tags: 1" in result.output
