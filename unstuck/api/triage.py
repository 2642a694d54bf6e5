from dataclasses import asdict
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum import limits
from forum.access import access_question
from triage.reports import Findings, examine_draft, findings_for
from unstuck.api.base import Routes, validated
from unstuck.api.serializers import (
    QuestionLink,
    Text,
)

MOST_SIMILAR = 50


class SimilarOptions(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=0, max_value=MOST_SIMILAR, default=10)
    solved = serializers.BooleanField(allow_null=True, default=None)


class TriageInput(SimilarOptions):
    title = Text(max_length=limits.BODY, allow_blank=True, allow_null=True, default="")
    body = Text(max_length=limits.BODY, allow_blank=True, allow_null=True, default="")


class MatchOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="question.pk")
    url = QuestionLink(source="question")
    title = serializers.CharField(source="question.title")
    solved = serializers.BooleanField(source="question.solved")
    source_id = serializers.SerializerMethodField()
    strength = serializers.CharField()
    score = serializers.FloatField()
    reasons = serializers.ListField(child=serializers.CharField())
    answer_opening = serializers.CharField(help_text="How the accepted answer starts, if there is one.")

    def get_source_id(self, match: Any) -> str | None:
        return match.question.source_id or None


class Triage(APIView):
    stores_nothing = True

    def post(self, request: Request) -> Response:
        given = validated(TriageInput(data=request.data))
        draft = examine_draft(title=given["title"] or "", body=given["body"] or "")
        redacted = [asdict(kind) for kind in draft.secrets]
        return Response(_findings(request, draft.findings, given) | {"redacted": redacted})


class QuestionTriage(APIView):
    def get(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        options = validated(SimilarOptions(data=request.query_params))
        return Response(_findings(request, findings_for(question), options))


def _findings(request: Request, findings: Findings, options: dict[str, Any]) -> dict[str, Any]:
    matches = findings.search.matches(limit=options["limit"], solved=options["solved"])
    similar = MatchOutput(matches, many=True, context={"request": request}).data
    return {"status": findings.status, **findings.report, "similar": similar}


routes: Routes = {"triage/": Triage, "questions/<int:question_id>/triage/": QuestionTriage}
