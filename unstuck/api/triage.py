from dataclasses import asdict
from functools import partial
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum import limits
from forum.access import access_question
from triage.reports import Findings, channel_of, examine_draft, findings_for, is_settled
from unstuck.api.base import Routes, validated
from unstuck.api.fields import Text
from unstuck.api.report_serializers import DraftReportOutput, MatchOutput, QuestionReportOutput
from unstuck.api.waiting import WaitQuery, wait_for
from unstuck.markdown_report import report_as_markdown

MOST_SIMILAR = 50
FORMAT = OpenApiParameter(
    "format",
    enum=["json", "markdown"],
    description="`markdown` gives the report ready to post, as does `Accept: text/markdown`.",
)


class SimilarOptions(serializers.Serializer[Any]):
    limit = serializers.IntegerField(
        min_value=0, max_value=MOST_SIMILAR, default=10, help_text="The most threads in `similar`."
    )
    solved = serializers.BooleanField(
        allow_null=True, default=None, help_text="Only solved threads, or only unsolved ones."
    )


class TriageInput(SimilarOptions):
    title = Text(max_length=limits.BODY, allow_blank=True, allow_null=True, default="")
    body = Text(max_length=limits.BODY, allow_blank=True, allow_null=True, default="")


class TriageQuery(SimilarOptions, WaitQuery):
    pass


class MarkdownRenderer(BaseRenderer):
    media_type = "text/markdown"
    format = "markdown"

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> str:
        return report_as_markdown(data)


class ReportView(APIView):
    renderer_classes = [JSONRenderer, MarkdownRenderer]


class Triage(ReportView):
    stores_nothing = True

    @extend_schema(
        summary="Diagnose a paste, and store nothing",
        request=TriageInput,
        parameters=[FORMAT],
        responses={(200, "application/json"): DraftReportOutput, (200, "text/markdown"): str},
    )
    def post(self, request: Request) -> Response:
        given = validated(TriageInput(data=request.data))
        draft = examine_draft(title=given["title"] or "", body=given["body"] or "")
        redacted = [asdict(kind) for kind in draft.secrets]
        return Response(_findings(request, draft.findings, given) | {"redacted": redacted})


class QuestionTriage(ReportView):
    @extend_schema(
        summary="Read a question's report, or wait for it",
        parameters=[TriageQuery, FORMAT],
        responses={(200, "application/json"): QuestionReportOutput, (200, "text/markdown"): str},
    )
    def get(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        query = validated(TriageQuery(data=request.query_params))
        if seconds := query["wait"]:
            post = question.opening.pk
            wait_for(partial(is_settled, post), request=request, channel=channel_of(post), seconds=seconds)
            question = access_question(request.user, question_id)  # it may have been deleted meanwhile
        findings = findings_for(question)
        return Response(_findings(request, findings, query) | {"generation": findings.generation})


def _findings(request: Request, findings: Findings, options: dict[str, Any]) -> dict[str, Any]:
    """The report is stored in the shape that it is given in, and a test holds that to `ReportOutput`."""
    matches = findings.search.matches(limit=options["limit"], solved=options["solved"])
    similar = MatchOutput(matches, many=True, context={"request": request}).data
    return {"status": findings.status, **findings.report, "similar": similar}


routes: Routes = {"triage/": Triage, "questions/<int:question_id>/triage/": QuestionTriage}
