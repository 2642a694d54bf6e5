"""The dashboard's figures."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from triage.trends.outcomes import read_outcomes
from triage.trends.periods import Period
from triage.trends.rising import rising_errors
from triage.trends.scope import Scope
from unstuck.api.base import ModeratorView, Routes, validated
from unstuck.api.fields import Link


class DashboardQuery(serializers.Serializer[Any]):
    period = serializers.ChoiceField([period.value for period in Period], default=Period.QUARTER.value)
    framework = serializers.CharField(default="")
    version = serializers.RegexField(
        r"^\d+(\.\d+)?$", default="", error_messages={"invalid": "Give a release, such as 2.3."}
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["version"] and not attrs["framework"]:
            raise serializers.ValidationError({"version": "Name its framework too."})
        return attrs


class FiguresOutput(serializers.Serializer[Any]):
    asked = serializers.IntegerField()
    solved = serializers.IntegerField()
    solved_rate = serializers.FloatField(allow_null=True)
    answered = serializers.IntegerField()
    timed = serializers.IntegerField(help_text="How many questions the median is of.")
    median_seconds_to_answer = serializers.FloatField(source="median_wait", allow_null=True)


class StepOutput(serializers.Serializer[Any]):
    start = serializers.DateField()
    figures = FiguresOutput()


class PartOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    figures = FiguresOutput()


class SetupOutput(serializers.Serializer[Any]):
    framework = serializers.CharField()
    version = serializers.CharField(source="release")
    questions = serializers.IntegerField()


class RisingErrorOutput(serializers.Serializer[Any]):
    fingerprint = serializers.CharField()
    error_line = serializers.CharField()
    url = Link(source="thread")
    weeks = serializers.ListField(child=serializers.IntegerField(), source="trend.weeks")
    this_week = serializers.IntegerField(source="trend.this_week")
    usual = serializers.FloatField(source="trend.usual")
    setups = SetupOutput(many=True)


class DashboardOutput(serializers.Serializer[Any]):
    step = serializers.CharField()
    total = FiguresOutput()
    steps = StepOutput(many=True)
    parts = PartOutput(many=True, help_text="By framework, or by version when a framework is named.")
    rising = RisingErrorOutput(many=True)


class Dashboard(ModeratorView):
    @extend_schema(
        parameters=[DashboardQuery],
        responses=DashboardOutput,
        summary="The solved rate, time to first answer and rising errors",
    )
    def get(self, request: Request) -> Response:
        given = validated(DashboardQuery(data=request.query_params))
        period = Period(given["period"])
        scope = Scope(timezone.now(), given["framework"].lower(), given["version"])
        outcomes = read_outcomes(scope, period)
        figures = {"step": period.step, **vars(outcomes), "rising": rising_errors(scope)}
        return Response(DashboardOutput(figures, context={"request": request}).data)


routes: Routes = {"dashboard/": Dashboard}
