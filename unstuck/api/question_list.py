"""The list of questions: its filters, its rows and its pages."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum.lists import find_questions, read_page
from triage.records import threads_with
from triage.reports import error_lines
from unstuck.api.base import validated
from unstuck.api.fields import Byline, IsBot, Link, Text, Username
from unstuck.api.paging import Page, PageQuery, page_reply


class QuestionQuery(PageQuery):
    tag = Text(default="", allow_blank=True, help_text="A tag, or a synonym of one.")
    solved = serializers.BooleanField(allow_null=True, default=None)
    unanswered = serializers.BooleanField(allow_null=True, default=None, help_text="No answer, and unsolved.")
    author = Username(help_text="Who asked. Their merged questions are listed too.")
    answered_by = Username(help_text="Who answered.")
    cause = Text(default="", allow_blank=True, help_text="The id of the first cause in their diagnosis.")


class QuestionRowOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="question.pk")
    url = Link(source="question")
    title = serializers.CharField(source="question.title")
    author = Byline(source="question.author")
    author_is_bot = IsBot(source="question.author")
    created_at = serializers.DateTimeField(source="question.asked_at", allow_null=True)
    tags = serializers.ListField(child=serializers.CharField())
    score = serializers.IntegerField()
    answer_count = serializers.IntegerField(source="answers")
    solved = serializers.BooleanField(source="question.solved")
    merged_into = serializers.IntegerField(source="question.merged_into_id", allow_null=True)
    deleted = serializers.BooleanField()
    error_line = serializers.CharField(help_text="The error that triage found, on one line, or empty.")


def question_page(request: Request) -> Response:
    given = validated(QuestionQuery(data=request.query_params, context={"request": request}))
    filters = {name: given[name] for name in ("tag", "solved", "unanswered", "author")}
    questions = find_questions(request.user, answerer=given["answered_by"], **filters)
    if given["cause"]:
        questions &= threads_with(given["cause"])
    page = read_page(questions, after=given["cursor"], size=given["limit"])

    errors = error_lines([row.question.pk for row in page.rows])
    rows = [
        vars(row) | {"error_line": errors.get(row.question.pk, ""), "deleted": bool(row.question.deleted_at)}
        for row in page.rows
    ]
    return page_reply(request, QuestionRowOutput, Page(rows, page.next_after))
