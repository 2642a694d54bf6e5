"""Discourse's and GitHub's JSON, text files, and folders of them."""

import pytest

from forum import limits
from forum.importers.naming import tag_names
from forum.models import Post, Question
from forum.tags import TAG_NAME, tags_of
from tests import texts
from tests.importers.records import issue, issue_comment, topic, topic_post


def answers_of(question):
    return list(question.posts.filter(kind="answer").order_by("pk").values_list("body", flat=True))


@pytest.mark.parametrize(
    ("on_topic", "on_post"),
    [
        ({"accepted_answer": {"post_number": 2}, "tags": ["vision"]}, {}),
        ({"accepted_answers": [{"post_number": 2}], "tags": [{"id": 1, "name": "vision"}]}, {}),
        ({"tags": ["vision"]}, {"accepted_answer": True}),
    ],
)
def test_a_topic_keeps_its_solution_and_tags_in_each_of_discourses_forms(run_import, save, on_topic, on_post):
    posts = [
        topic_post(5, 1, raw="As *typed*"),
        topic_post(5, 2, raw="![x](upload://abc.png)", actions_summary=[{"id": 2, "count": 4}], **on_post),
        topic_post(5, 3, post_type=3),
        topic_post(5, 4, post_type=4),
        topic_post(5, 5, hidden=True),
    ]
    run_import(save("topic.json", topic(5, posts, **on_topic)), "--site", "forum.example", "--licence", "MIT")

    question = Question.objects.get()
    assert (question.opening.body, answers_of(question), tags_of(question)) == (
        "As *typed*",
        ["Post 2"],
        ["vision"],
    )
    accepted = question.accepted_answer
    assert (accepted.score, str(accepted.author), accepted.licence) == (4, "member2", "MIT")
    assert accepted.source_url == "https://forum.example/t/5/2"


def test_a_folder_of_discourses_replies_is_put_together(run_import, save):
    save("saved/a-post.json", topic_post(5, 1))
    save("saved/a-reply.json", topic_post(5, 3))
    save("saved/another-post.json", topic_post(6, 1))
    save("saved/latest.json", {"topic_list": {"topics": [{"id": 5}, {"id": 9}]}})
    save("saved/message.json", topic(7, [topic_post(7, 1)], archetype="private_message"))
    result = run_import(save("saved/topic.json", topic(5, [topic_post(5, 1), topic_post(5, 2)])).parent)

    assert (result.status, result.errors) == (0, "")
    threads = {question.title: answers_of(question) for question in Question.objects.all()}
    assert threads == {"Topic 5": ["Post 2", "Post 3"], "Why so slow": []}
    assert "titles in a Discourse listing, which has no posts (import the site's URL): 2" in result.output


def test_saved_topics_of_two_unnamed_sites_do_not_collide_and_naming_one_does_not_double_it(run_import, save):
    first = save("a.json", topic(5, [topic_post(5, 1)]))
    run_import(first, save("b.json", topic(5, [topic_post(5, 1, created_at="2020-01-01T00:00:00.100Z")])))
    run_import(first, "--site", "forum.example")

    assert Question.objects.count() == 2


def test_issues_keep_their_comments_and_how_they_were_closed(run_import, save):
    issues = [
        issue(1, state="closed", state_reason="completed", reactions={"+1": 5, "-1": 1}, comments=1),
        issue(2, state="closed", state_reason="not_planned", body=None, user=None),
        issue(3, state="closed", state_reason="duplicate", labels=[{"name": "good first issue"}], comments=1),
        issue(4, pull_request={}),
        issue(1, repository="acme/other"),
    ]
    comments = [
        issue_comment(10, on=1),
        issue_comment(11, on=3, body="Duplicate of #1"),
        issue_comment(12, on=9),
    ]
    result = run_import(save("comments.json", comments), save("issues.json", issues))

    assert (result.status, result.errors) == (0, "")
    assert "pull requests: 1" in result.output
    assert "replies whose question is not here (import it too): 1" in result.output
    done, dropped, duplicate, other = Question.objects.order_by("pk")
    assert (done.closed_as_completed, done.accepted_answer, done.opening.score) == (True, None, 4)
    assert (answers_of(done), answers_of(other), other.author) == (["A reply"], [], done.author)
    assert (dropped.solved, dropped.author, dropped.opening.body) == (False, None, "")
    assert (duplicate.solved, duplicate.duplicate_of, tags_of(duplicate)) == (
        False,
        done,
        ["good-first-issue"],
    )


def test_what_gh_prints_is_the_same_thread_as_what_rest_gives(run_import, save):
    url = "https://github.com/acme/trainer/issues/1"
    comment = {"id": "IC_a", "url": f"{url}#issuecomment-10", "body": "A reply", "author": {"login": "grace"}}
    printed = {
        "id": "I_b",
        "number": 1,
        "url": url,
        "title": "Issue 1",
        "author": {"login": "ada"},
        "createdAt": "2023-01-02T03:04:05Z",
        "state": "CLOSED",
        "stateReason": "COMPLETED",
        "reactionGroups": [{"content": "THUMBS_UP", "users": {"totalCount": 2}}],
        "comments": [comment, {"id": "IC_c", "body": "Buy now", "minimizedReason": "SPAM"}],
    }
    run_import(save("gh.json", [printed]))
    run_import(save("rest.json", [issue(1), issue_comment(10, on=1)]))

    question = Question.objects.get()
    assert (str(question.author), question.created_at.day, question.opening.score) == ("ada", 2, 2)
    assert (question.closed_as_completed, answers_of(question)) == (True, ["A reply"])


def test_a_text_file_is_a_question_whatever_it_is_called(run_import, save):
    crash = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    f()\nKeyError: 3'
    save("notes/a.txt", f"\ufeff[Bug] It fails\r\n\r\n{texts.SHAPE_ERROR}")
    save("notes/b.md", "Hello, my run stops\nafter an hour.")
    save("notes/c.log", crash)
    save("notes/README.md", "About this folder")
    save("notes/plot.png", b"\x89PNG\0")
    result = run_import(save("notes/more/a.txt", f"[Bug] It fails\n\n{texts.SHAPE_ERROR}\n").parent.parent)

    assert "files of other kinds: 2" in result.output
    assert list(Post.objects.order_by("pk").values_list("question__title", "body")) == [
        ("[Bug] It fails", texts.SHAPE_ERROR.strip()),
        ("Hello, my run stops", "Hello, my run stops\nafter an hour."),
        ("KeyError: 3", crash),
    ]


def test_a_title_that_is_made_from_the_error_holds_no_part_of_a_secret(run_import, save):
    length = limits.TITLE - 30  # the longest title would end inside the token
    run_import(save("crash.log", f"Starting\nOSError: {'a' * length} {texts.HUGGING_FACE_TOKEN} was refused"))

    assert Question.objects.get().title.startswith("OSError:")
    assert "hf_" not in Question.objects.get().title


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("table.csv", "id,title\n1,Why", "this is not JSON Lines"),
        ("empty.xml", "", "this XML is not a table"),
        ("feed.xml", "<rss></rss>", "this XML is not a table of a Stack Exchange dump"),
        ("Users.xml", "<users></users>", "a Stack Exchange dump needs its Posts.xml"),
        ("old.txt", b"Title\n\ncaf\xe9", "it is not UTF-8; save it again as UTF-8 (see line 3)"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_reason(run_import, save, name, content, reason):
    result = run_import(save(name, content))

    assert result.status == 1
    assert f"{name}: {reason}" in result.errors


def test_a_missing_path_does_not_stop_the_others(run_import, save, tmp_path):
    (tmp_path / "empty").mkdir()
    result = run_import(tmp_path / "typo.jsonl", tmp_path / "empty", "ftp://a", save("a.txt", "Why?"))

    assert [line.rpartition(": ")[2] for line in result.errors.splitlines()[:3]] == [
        "No such file or directory",
        "this folder holds no file that can be imported",
        "only http and https addresses can be fetched",
    ]
    assert (result.status, Question.objects.count()) == (1, 1)


def test_every_label_gives_a_valid_tag():
    labels = [
        "status: triage",
        "ROCm 6.1.0",
        "server/webui",
        "research 🔬",
        "🦙.",
        "C#",
        "İ",
        "x" * 39 + " y",
        "--",
    ]
    names = tag_names(labels)

    assert names == ["status-triage", "rocm-6.1.0", "server-webui", "research", "llama", "c#", "i", "x" * 39]
    assert all(TAG_NAME.fullmatch(name) for name in names)


@pytest.mark.parametrize(
    "opening", ["[[0.1 0.2]\n [nan nan]]", '{"id": 7, "level": "error", "msg": "diverged"}', "[[_TOC_]]"]
)
def test_a_text_file_may_open_like_json(run_import, save, opening):
    text = f"{opening}\nWhy is that?"

    assert run_import(save("question.txt", text)).status == 0
    assert Post.objects.get().body == text
