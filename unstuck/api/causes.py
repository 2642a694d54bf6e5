"""Reading a cause in full, and how the causes are doing."""

from dataclasses import asdict
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from triage.choices import all_choices, find_cause
from triage.records import tallies_by_cause, unexplained_errors
from triage.showcase import find_showcase
from triage.teaching.matching import access_taught, worded
from unstuck.api.base import ModeratorView, validated
from unstuck.api.paging import PageQuery, in_order, page_reply, paged


class CauseRecordOutput(serializers.Serializer[Any]):
    id = serializers.CharField()
    family = serializers.CharField()
    title = serializers.CharField()
    threads = serializers.IntegerField(help_text="Those where it is the first cause.")
    right = serializers.IntegerField()
    wrong = serializers.IntegerField()
    fixed = serializers.IntegerField()


class ProgramsOutput(serializers.Serializer[Any]):
    wrong = serializers.CharField()
    corrected = serializers.CharField()


class CauseDetailOutput(CauseRecordOutput):
    url = serializers.URLField()
    taught = serializers.BooleanField()
    explanation = serializers.CharField(help_text="Markdown.")
    fix = serializers.CharField(help_text="Markdown.")
    docs = serializers.CharField(help_text="An address, or empty.")
    reproduced_on = serializers.CharField(help_text="Such as `torch 2.13`, or empty.")
    programs = ProgramsOutput(
        allow_null=True, help_text="One that fails in this way, and the same put right."
    )


class UnexplainedOutput(serializers.Serializer[Any]):
    error_line = serializers.CharField()
    threads = serializers.IntegerField()
    newest = serializers.IntegerField(help_text="A question's id.")


class CauseDetail(APIView):
    @extend_schema(summary="Read a cause in full", responses=CauseDetailOutput)
    def get(self, request: Request, cause_id: str) -> Response:
        cause = find_cause(cause_id) or worded(access_taught(request.user, cause_id), evidence=())
        showcase = find_showcase(cause_id)
        more = {
            "url": request.build_absolute_uri(reverse("cause", args=[cause_id])),
            "taught": showcase is None,
            "programs": showcase and showcase.entry.programs,
        }
        tally = tallies_by_cause(among=[cause_id])[cause_id]
        return Response(CauseDetailOutput(asdict(cause) | asdict(tally) | more).data)


class CauseRecords(ModeratorView):
    @extend_schema(
        summary="List what readers made of each cause",
        parameters=[PageQuery],
        responses=paged(CauseRecordOutput),
    )
    def get(self, request: Request) -> Response:
        """Most often found wrong first."""
        query = validated(PageQuery(data=request.query_params))
        tallies = tallies_by_cause()
        rows = [asdict(each) | asdict(tallies[each.id]) for each in all_choices() if each.id in tallies]
        rows.sort(key=lambda row: (-row["wrong"], -row["threads"]))
        return page_reply(request, CauseRecordOutput, in_order(rows, query))


class UnexplainedErrors(ModeratorView):
    @extend_schema(
        summary="List the errors that most often get no cause",
        parameters=[PageQuery],
        responses=paged(UnexplainedOutput),
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, UnexplainedOutput, in_order(unexplained_errors(), query))
