"""The report, as `triage.engine.Diagnosis.as_report` makes it, and the threads that are like its post."""

from typing import Any

from rest_framework import serializers

from pastes.model import Link
from triage.causes import FAMILIES, Confidence
from triage.engine import Ruling
from triage.models import Report, Resemblance
from unstuck.api import fields
from unstuck.api.post_serializers import RedactionOutput


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class FrameOutput(serializers.Serializer[Any]):
    file = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    function = serializers.CharField(allow_null=True)
    code = serializers.CharField(allow_null=True)
    package = serializers.CharField(allow_null=True, help_text="Null for the asker's own code.")


class NativeFrameOutput(serializers.Serializer[Any]):
    text = serializers.CharField()
    library = serializers.CharField(allow_null=True)
    symbol = serializers.CharField(allow_null=True)


class PastedErrorOutput(serializers.Serializer[Any]):
    type = serializers.CharField(allow_null=True, help_text="The class, without its module.")
    message = serializers.CharField()
    frames = FrameOutput(many=True, help_text="Outermost first.")
    native_frames = NativeFrameOutput(many=True)
    caused_by = serializers.IntegerField(allow_null=True, help_text="An index into `errors`.")
    link = serializers.ChoiceField([link.value for link in Link], allow_null=True)
    wrappers = _texts(help_text="What was peeled off it, outermost first.")
    repeats = serializers.IntegerField(help_text="How often the post prints it.")


class EnvironmentOutput(serializers.Serializer[Any]):
    python = _texts()
    os = _texts()
    cuda = _texts()
    cudnn = _texts()
    rocm = _texts()
    driver = _texts()
    gpu = _texts()
    packages = serializers.DictField(child=_texts(), help_text="Versions, by the package's name.")


class FactOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    value = serializers.CharField()
    evidence = serializers.CharField(help_text="The line of the post that says so.")


class DiagnosedCauseOutput(serializers.Serializer[Any]):
    id = serializers.CharField()
    family = serializers.ChoiceField(list(FAMILIES))
    confidence = serializers.ChoiceField([confidence.value for confidence in Confidence])
    title = serializers.CharField(help_text="Plain text.")
    explanation = serializers.CharField(help_text="Markdown.")
    fix = serializers.CharField(help_text="Markdown.")
    evidence = _texts(help_text="The lines of the post that it rests on.")
    docs = serializers.CharField(help_text="An address, or empty.")
    reproduced_on = serializers.CharField(help_text="Such as `torch 2.13`, or empty.")
    taught_from = serializers.CharField(required=False, help_text="The answer's path, for a taught cause.")
    explanation_html = serializers.CharField()
    fix_html = serializers.CharField()


class MatchOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="question.pk")
    url = fields.Link(source="question")
    title = serializers.CharField(source="question.title")
    solved = serializers.BooleanField(source="question.solved")
    source_id = serializers.SerializerMethodField()
    strength = serializers.ChoiceField(Resemblance.Strength.values)
    score = serializers.FloatField()
    reasons = _texts()
    answer_opening = serializers.CharField(help_text="How the accepted answer starts, if there is one.")

    def get_source_id(self, match: Any) -> str | None:
        return match.question.source_id or None


class ReportOutput(serializers.Serializer[Any]):
    status = serializers.ChoiceField(
        Report.Status.values, help_text="Unless it is `done`, the report is the previous one, or empty."
    )
    error = PastedErrorOutput(allow_null=True, help_text="The one that the post is about.")
    errors = PastedErrorOutput(many=True)  # type: ignore[assignment]  # DRF takes fields off the class
    fingerprint = serializers.CharField(allow_null=True, help_text="It may change with an upgrade.")
    frameworks = _texts()
    environment = EnvironmentOutput()
    facts = FactOutput(many=True)
    causes = DiagnosedCauseOutput(many=True, help_text="Best first.")
    missing = _texts(help_text="What an answerer would have to ask for.")
    ruling = serializers.ChoiceField(
        [ruling.value for ruling in Ruling], required=False, help_text="What a moderator did to the causes."
    )
    similar = MatchOutput(many=True, help_text="Best first.")


class QuestionReportOutput(ReportOutput):
    generation = serializers.IntegerField(help_text="Rises each time that the question is to be read again.")


class DraftReportOutput(ReportOutput):
    redacted = RedactionOutput(many=True, help_text="The kinds of secret that were taken out.")
