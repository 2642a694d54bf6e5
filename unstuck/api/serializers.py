"""What the API takes and gives."""

from typing import Any

from rest_framework import serializers

from forum import limits
from forum.models import Question
from forum.permissions import is_author
from forum.tags import clean_tags
from forum.threads import Entry
from pastes.secrets import make_storable


class Text(serializers.CharField):
    """Keeps whitespace, and mends the NULs and lone surrogates that logs hold instead of refusing them."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return make_storable(data)


class AnswerInput(serializers.Serializer[Any]):
    body = Text(max_length=limits.BODY)


class QuestionInput(AnswerInput):
    title = Text(max_length=limits.TITLE)
    tags = serializers.ListField(child=Text(), default=list)

    def validate_tags(self, names: list[str]) -> list[str]:
        return clean_tags(names)


class QuestionLink(serializers.Field[Question, Any, str, Any]):
    def to_representation(self, value: Question) -> str:
        return str(self.context["request"].build_absolute_uri(value.get_absolute_url()))


class PostOutput(serializers.Serializer[Any]):
    """The fields that questions and answers share."""

    author = serializers.CharField(source="post.author.username", allow_null=True)
    created_at = serializers.DateTimeField(source="post.created_at")
    score = serializers.IntegerField(source="post.score")
    deleted = serializers.BooleanField(source="post.deleted_at")
    body = serializers.CharField(source="post.body")
    body_html = serializers.CharField(source="post.body_html")
    redacted = serializers.SerializerMethodField()

    def get_redacted(self, entry: Entry) -> list[dict[str, str]]:
        return entry.post.redactions if is_author(self.context["request"].user, entry.post) else []


class AnswerOutput(PostOutput):
    id = serializers.IntegerField(source="post.pk")
    question = serializers.IntegerField(source="post.question_id")
    accepted = serializers.BooleanField()


class QuestionOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="question.pk")
    url = QuestionLink(source="question")
    title = serializers.CharField(source="question.title")
    tags = serializers.ListField(child=serializers.CharField())
    solved = serializers.BooleanField(source="question.solved")
    merged_into = serializers.IntegerField(source="question.merged_into_id")
    answers = AnswerOutput(many=True)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(instance) | PostOutput(instance.opening, context=self.context).data
