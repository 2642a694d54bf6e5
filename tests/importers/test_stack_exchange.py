from datetime import UTC, datetime

import py7zr
import pytest

from forum.importers.stackexchange.rows import RowReader
from forum.models import Post, Question
from forum.tags import tags_of
from tests.importers.records import table


def post(number, kind=1, **fields):
    created = f"2019-01-{number:02}T10:00:00.500"
    return {
        "Id": number,
        "PostTypeId": kind,
        "CreationDate": created,
        "Body": f"<p>Post {number}</p>",
        **fields,
    }


DUMP = {
    "Posts.xml": table(
        "posts",
        post(1, 2, ParentId=2, OwnerDisplayName="Gone", Score=-1),
        post(2, Title="Loss is <NaN>", Tags="<loss><c++>", AcceptedAnswerId=5, OwnerUserId=7, Score=3),
        post(3, Title="Again", Tags="|loss|.net|", ContentLicense="CC BY-SA 3.0", AcceptedAnswerId=99),
        post(4, Title="Other", Tags="<meta>"),
        post(5, 2, ParentId=2, Body="<pre><code>x &lt; 1\n</code></pre>"),
        post(6, 2, ParentId=4),
        post(7, 2, ParentId=99),
        post(8, 5),
        doctype="<!DOCTYPE posts SYSTEM 'posts.dtd'>\r\n",
    ),
    "Comments.xml": table(
        "comments",
        {
            "Id": 1,
            "PostId": 5,
            "Text": "Use `<`",
            "UserId": 7,
            "CreationDate": "2012-01-01T00:00:00",
            "Score": 2,
        },
        {"Id": 2, "PostId": 99, "Text": "On a deleted post"},
    ),
    "Users.xml": table("users", {"Id": 7, "DisplayName": "Zoë"}),
    "PostLinks.xml": table(
        "postlinks",
        {"Id": 1, "PostId": 3, "RelatedPostId": 2, "LinkTypeId": 3},
        {"Id": 2, "PostId": 4, "RelatedPostId": 2, "LinkTypeId": 1},
    ),
    "PostHistory.xml": table(
        "posthistory",
        {"Id": 3, "PostId": 2, "PostHistoryTypeId": 5, "CreationDate": "2019-02-01", "Text": "__Edited__"},
        {"Id": 1, "PostId": 2, "PostHistoryTypeId": 2, "CreationDate": "2019-01-02", "Text": "First"},
        {"Id": 4, "PostId": 2, "PostHistoryTypeId": 4, "CreationDate": "2019-03-01", "Text": "A title"},
    ),
    "Votes.xml": table("votes", {"Id": 1}),
}


@pytest.fixture
def folder(save):
    def folder(name="ai.stackexchange.com", files=DUMP):
        return [save(f"{name}/{file}", text) for file, text in files.items()][-1].parent

    return folder


@pytest.fixture
def archive(tmp_path):
    def archive(name, files=DUMP):
        with py7zr.SevenZipFile(tmp_path / name, "w") as packed:
            for file, text in files.items():
                packed.writestr(text, file)
        return tmp_path / name

    return archive


@pytest.mark.parametrize("form", ["folder", "archive", "archive for each table"])
def test_a_dump_comes_in_whole(run_import, folder, archive, form):
    paths = {
        "folder": lambda: [folder()],
        "archive": lambda: [archive("ai.stackexchange.com.7z")],
        "archive for each table": lambda: [
            archive(f"ai.stackexchange.com-{file[:-4]}.7z", {file: text}) for file, text in DUMP.items()
        ],
    }[form]()
    result = run_import(*paths)

    assert (result.status, result.errors) == (0, "")
    assert result.output.startswith("Imported 3 threads, 3 answers and 1 comment.")
    assert "answers whose question is not in the dump: 1" in result.output
    question, again, other = Question.objects.order_by("source_id")
    opening, accepted = question.opening, question.accepted_answer
    assert (question.title, tags_of(question), str(question.author)) == (
        "Loss is <NaN>",
        ["loss", "c++"],
        "Zoë",
    )
    assert question.created_at == datetime(2019, 1, 2, 10, 0, 0, 500_000, UTC)
    assert (opening.body, opening.score, opening.licence) == ("__Edited__", 3, "CC BY-SA 4.0")
    assert (accepted.body, accepted.source_url) == ("```\nx < 1\n```", "https://ai.stackexchange.com/a/5")
    comment = accepted.comments.get()
    assert (comment.body, comment.author, comment.licence) == ("Use `<`", question.author, "CC BY-SA 3.0")
    assert str(question.posts.get(score=-1).author) == "Gone"
    assert (again.duplicate_of, again.solved, tags_of(again)) == (question, False, ["loss", "dotnet"])
    assert (again.opening.licence, other.duplicate_of) == ("CC BY-SA 3.0", None)


def test_tags_choose_part_of_a_dump(run_import, folder):
    result = run_import(folder(), "--tags", "C++,.net")

    assert result.output.startswith("Imported 2 threads, 2 answers and 1 comment.")
    assert "threads with none of the tags: 1" in result.output


def test_a_renamed_dump_adds_nothing_and_another_sites_ids_do_not_collide(run_import, folder):
    run_import(folder("dump"))
    assert run_import(folder(), folder("copy") / "Posts.xml").output.startswith(
        "Imported 0 threads, 0 answers"
    )

    other = table("posts", post(2, Title="Elsewhere", CreationDate="2011-11-11T11:11:11.111"))
    assert run_import(folder("other", {"Posts.xml": other})).output.startswith("Imported 1 thread")


def test_an_unnamed_dump_is_credited_to_the_site_that_its_own_links_name(run_import, folder):
    links = "https://stackoverflow.com/questions/1/unrelated https://ai.stackexchange.com/questions/1/why-nan"
    run_import(folder("dump", {"Posts.xml": table("posts", post(1, Title="Why NaN?", Body=links))}))

    assert Post.objects.get().source_url == "https://ai.stackexchange.com/q/1"


def test_entities_are_never_resolved_and_a_bad_row_costs_only_itself(run_import, save):
    private = save("private.txt", "not for the forum")
    doctype = f'<!DOCTYPE posts [<!ENTITY inner "expanded"><!ENTITY outer SYSTEM "{private.as_uri()}">]>\r\n'
    rows = [post(1, Title="INNER"), post(2, Title="OUTER"), post(3, Title="BROKEN"), post(4, Score="many")]
    text = table("posts", *rows, post(5, Title="Fine"), doctype=doctype)
    text = text.replace("INNER", "&inner;").replace("OUTER", "&outer;").replace('BROKEN"', "")
    result = run_import(save("Posts.xml", text))

    assert result.status == 1
    assert [line.partition("Posts.xml, ")[2] for line in result.errors.splitlines()[:-1]] == [
        "line 4: not XML that can be read: undefined entity",
        "line 5: not XML that can be read: undefined entity",
        "line 6: not XML that can be read: unclosed token",
        "line 7: Score must be a whole number, not 'many'",
    ]
    assert Question.objects.get().title == "Fine"


def test_a_cut_file_and_a_cut_archive_say_so(run_import, save, archive):
    cut = run_import(save("Posts.xml", DUMP["Posts.xml"].partition('Id="4"')[0]))
    assert "Posts.xml, line 7: the file is cut short here" in cut.errors
    assert Question.objects.count() == 2

    damaged = run_import(save("cut.7z", archive("whole.7z").read_bytes()[:-40]))
    assert "cut.7z: this is not a whole 7z archive" in damaged.errors


def test_rows_are_the_same_however_the_bytes_arrive():
    text = '<a>\n<!-- <row Id="0"/> -->\n'
    text += '<row Id="1"\n T="é&#x1B;[0m&#xA;&#xD83D;&#xDE00; >"/><row Id="2"></row></a>'
    data = text.encode()
    for size in (1, 7, len(data)):
        rows = []
        reader = RowReader(lambda *row, rows=rows: rows.append(row))
        for start in range(0, len(data), size):
            reader.feed(data[start : start + size])
        reader.close()
        assert rows == [(3, {"Id": "1", "T": "é\x1b[0m\n😀 >"}), (4, {"Id": "2"})]


def test_authors_get_their_names_when_the_users_table_comes_later_and_then_keep_them(run_import, folder):
    dump = folder()

    def name_after(path):
        run_import(path)
        return str(Question.objects.get(source_id="2").author)

    assert name_after(dump / "Posts.xml") == "user7"
    assert name_after(dump) == "Zoë"
    assert name_after(dump / "Posts.xml") == "Zoë"


def test_tags_change_neither_the_site_nor_the_people_of_a_dump_with_no_name(run_import, folder):
    link = '<a href="https://ai.stackexchange.com/questions/1/first-one">that</a>'
    posts = table(
        "posts",
        post(1, Title="First one", Tags="<a>", OwnerUserId=7),
        post(2, Title="Second", Tags="<a>", Body=link),
        post(3, Title="Third", Tags="<b>", OwnerUserId=7),
    )
    dump = folder("download", {"Posts.xml": posts})
    run_import(dump, "--tags", "b")
    run_import(dump, "--tags", "a")

    first, third = (Question.objects.get(source_id=number) for number in "13")
    assert third.opening.source_url == "https://ai.stackexchange.com/q/3"
    assert first.author == third.author
