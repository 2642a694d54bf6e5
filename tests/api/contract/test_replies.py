"""The fuzz run's threads are all posted here. An imported one may have no author or date."""

import pytest

from forum.actions.flagging import flag_post
from forum.actions.merging import merge_questions
from forum.actions.posting import post_comment
from forum.models import Post, Question, Revision
from tests.api.contract.schemas import closed, faults, operations_of
from unstuck.api.schema.document import read_schema

pytestmark = pytest.mark.slow


def test_replies_about_threads_with_no_author_or_date_fit_the_schema(api, ask, answer, outsider, admin, work):
    question, duplicate, _ = answer.question, ask(title="Again"), ask(title="Once more")
    comment = post_comment(author=outsider, parent=answer, body="Which layer?")
    flag_post(flagger=outsider, post=answer, kind="spam")
    merge_questions(actor=admin, duplicate=duplicate, target=question)
    work()
    Question.objects.update(author=None)
    Post.objects.update(author=None, created_at=None)
    Revision.objects.update(editor=None)
    ids = {"question_id": question.pk, "answer_id": answer.pk, "comment_id": comment.pk}
    client, schema, read = api(admin, ["read", "moderate"]), closed(read_schema()), []

    for name, operation in operations_of(schema).items():
        needed = {each["name"] for each in operation.get("parameters", []) if each.get("required")}
        if operation["method"] == "GET" and needed <= ids.keys():
            reply = client.get(
                operation["path"].format(**ids), {"q": "model"} if name == "search_list" else {}
            )
            described = operation["responses"]["200"]["content"]["application/json"]["schema"]
            assert faults(reply.json(), described, schema) == [], name
            read.append(name)

    assert {"questions_get", "questions_list", "duplicates_list", "flags_list", "log_list"} <= set(read)
