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
from unstuck.api.base import ModeratorView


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


class CauseRecordsOutput(serializers.Serializer[Any]):
    causes = CauseRecordOutput(many=True, help_text="Most often found wrong first.")
    unexplained = UnexplainedOutput(many=True, help_text="The errors that most often get no cause.")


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
    @extend_schema(summary="Read what readers made of each cause", responses=CauseRecordsOutput)
    def get(self, request: Request) -> Response:
        tallies = tallies_by_cause()
        rows = [asdict(each) | asdict(tallies[each.id]) for each in all_choices() if each.id in tallies]
        rows.sort(key=lambda row: (-row["wrong"], -row["threads"]))
        return Response(CauseRecordsOutput({"causes": rows, "unexplained": unexplained_errors()}).data)
