"""The known causes, and how they are doing."""

from dataclasses import asdict
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from triage.causes import FAMILIES
from triage.choices import find_cause, search_choices
from triage.records import cause_records, tallies_by_cause, unexplained_errors
from triage.showcase import find_showcase
from triage.teaching.matching import access_taught, worded
from unstuck.api.base import ModeratorView, Routes, validated
from unstuck.api.fields import Text
from unstuck.api.paging import PageQuery, in_order, page_reply, paged


class CauseQuery(PageQuery):
    q = Text(allow_blank=True, default="", help_text="Words of a title, family or id.")


class KnownCauseOutput(serializers.Serializer[Any]):
    id = serializers.CharField()
    family = serializers.ChoiceField(FAMILIES)
    title = serializers.CharField()
    taught = serializers.BooleanField(source="is_taught")


class CauseRecordOutput(serializers.Serializer[Any]):
    id = serializers.CharField()
    family = serializers.ChoiceField(FAMILIES)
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
    question = serializers.IntegerField(source="newest", help_text="The newest of them.")


class Causes(APIView):
    @extend_schema(
        summary="List the known causes", parameters=[CauseQuery], responses=paged(KnownCauseOutput)
    )
    def get(self, request: Request) -> Response:
        query = validated(CauseQuery(data=request.query_params))
        return page_reply(request, KnownCauseOutput, in_order(search_choices(query["q"]), query))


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
        rows = [asdict(cause) | asdict(tally) for cause, tally in cause_records()]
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


routes: Routes = {
    "causes/": Causes,
    "causes/-/records/": CauseRecords,
    "causes/-/unexplained/": UnexplainedErrors,
    "causes/<slug:cause_id>/": CauseDetail,
}
