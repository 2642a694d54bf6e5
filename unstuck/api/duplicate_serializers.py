"""What the duplicate queue's routes take and give."""

from typing import Any

from rest_framework import serializers

from forum import limits
from triage.duplicates.actions import MOST_AT_ONCE
from triage.duplicates.links import Place
from unstuck.api.base import NewestFirst
from unstuck.api.serializers import ActionInput, QuestionLink, Text

LARGEST_ID = 2**63 - 1


class DuplicateSuggestionInput(serializers.Serializer[Any]):
    other = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, help_text="The question that it repeats."
    )
    note = Text(max_length=limits.REASON, allow_blank=True, default="")


class Selection(serializers.Serializer[Any]):
    questions = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID),
        min_length=1,
        max_length=MOST_AT_ONCE,
    )
    target = serializers.IntegerField(min_value=1, max_value=LARGEST_ID)

    def validate_questions(self, question_ids: list[int]) -> list[int]:
        return sorted(set(question_ids))


class DecisionInput(Selection, ActionInput):
    pass


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(
        min_value=1, max_value=NewestFirst.max_page_size, default=NewestFirst.page_size
    )


class QueueQuery(PageQuery):
    cursor = serializers.CharField(required=False)

    def validate_cursor(self, text: str) -> Place:
        try:
            return Place.parse(text)
        except ValueError:
            raise serializers.ValidationError("Take this from `next` in the page before.") from None


class GroupsQuery(PageQuery):
    cursor = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


class MembersQuery(GroupsQuery):
    cause = serializers.CharField(allow_blank=True, default="")
    target = serializers.IntegerField(required=False, help_text="By default, the best to keep.")


class DuplicateSuggestionOutput(serializers.Serializer[Any]):
    question = serializers.IntegerField(source="question_id")
    other = serializers.IntegerField(source="other_id")
    member = serializers.CharField(source="member.username")
    note = serializers.CharField()
    created_at = serializers.DateTimeField()


class ThreadSummaryOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="question.pk")
    url = QuestionLink(source="question")
    title = serializers.CharField(source="question.title")
    solved = serializers.BooleanField(source="question.solved")
    answers = serializers.IntegerField()
    error_line = serializers.CharField()
    versions = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))


class PairDifferenceOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    duplicate = serializers.ListField(child=serializers.CharField(), source="mine")
    target = serializers.ListField(child=serializers.CharField(), source="theirs")


class ResemblanceOutput(serializers.Serializer[Any]):
    score = serializers.FloatField()
    strength = serializers.CharField()
    reasons = serializers.ListField(child=serializers.CharField())


class PairOutput(serializers.Serializer[Any]):
    duplicate = ThreadSummaryOutput()
    target = ThreadSummaryOutput(help_text="The better one to keep.")
    suggestions = DuplicateSuggestionOutput(source="pair.suggestions", many=True)
    marked_by_source = serializers.BooleanField(source="pair.is_marked")
    match = ResemblanceOutput(source="pair.resemblance", allow_null=True)
    differences = PairDifferenceOutput(many=True)


class GroupOutput(serializers.Serializer[Any]):
    fingerprint = serializers.CharField()
    cause = serializers.CharField(help_text="Empty where triage is sure of none.")
    cause_title = serializers.CharField()
    error_line = serializers.CharField()
    size = serializers.IntegerField()


class PageOutput(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)


class PairPageOutput(PageOutput):
    results = PairOutput(many=True)


class GroupPageOutput(PageOutput):
    results = GroupOutput(many=True)


class MembersOutput(PageOutput):
    group = GroupOutput()
    target = ThreadSummaryOutput()
    rejected = serializers.IntegerField(help_text="How many are left out, as no duplicates of the target.")
    results = ThreadSummaryOutput(many=True)


class StandingMergeOutput(serializers.Serializer[Any]):
    question = serializers.IntegerField(source="question_id")
    target = serializers.IntegerField(source="question.merged_into_id")
    moderator = serializers.CharField(source="actor.username")
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class RejectionOutput(serializers.Serializer[Any]):
    question = serializers.IntegerField(source="question_id")
    other = serializers.IntegerField(source="other_id")
    moderator = serializers.CharField(source="moderator.username")
    by_unmerging = serializers.BooleanField()
    created_at = serializers.DateTimeField()
