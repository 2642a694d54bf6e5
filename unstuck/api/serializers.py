"""What the API takes and gives."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from forum import limits
from forum.models import User
from forum.permissions import is_author
from forum.tags import clean_tags
from forum.threads import Entry, Thread
from pastes.secrets import make_storable
from unstuck.api.fields import Link


class Text(serializers.CharField):
    """Keeps whitespace, and mends the NULs and lone surrogates that logs hold instead of refusing them."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return make_storable(data)


class AnswerInput(serializers.Serializer[Any]):
    body = Text(max_length=limits.BODY)


class CommentInput(serializers.Serializer[Any]):
    body = Text(max_length=limits.COMMENT)


class QuestionInput(AnswerInput):
    title = Text(max_length=limits.TITLE)
    tags = serializers.ListField(child=Text(), default=list)

    def validate_tags(self, names: list[str]) -> list[str]:
        return clean_tags(names)


class ActionInput(serializers.Serializer[Any]):
    reason = Text(max_length=limits.REASON, allow_blank=True, default="", help_text="For the audit log.")


class IsBot(serializers.BooleanField):
    """Of the account at `source`. False where an import names none."""

    def get_attribute(self, instance: Any) -> bool:
        account = super().get_attribute(instance)
        return isinstance(account, User) and account.is_bot


class RedactionOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    advice = serializers.CharField()


class PostOutput(serializers.Serializer[Any]):
    # What questions, answers and comments share. Takes an `Entry`, or a `Thread`.
    author = serializers.CharField(source="post.author.username", allow_null=True)
    author_is_bot = IsBot(source="post.author")
    created_at = serializers.DateTimeField(source="post.created_at", allow_null=True)
    edited_at = serializers.DateTimeField(source="post.edited_at", allow_null=True)
    revision = serializers.IntegerField(source="post.revision", help_text="In quotes, it is the `ETag`.")
    deleted = serializers.BooleanField(source="post.is_deleted")
    deleted_reason = serializers.CharField(source="post.deleted_reason")
    body = serializers.CharField(source="post.body")
    body_html = serializers.CharField(source="post.body_html")
    source_url = serializers.CharField(source="post.source_url", help_text="Empty unless it was imported.")
    licence = serializers.CharField(source="post.licence", help_text="Empty unless it was imported.")
    redacted = serializers.SerializerMethodField(help_text="Secrets taken out. Only its author sees these.")

    @extend_schema_field(RedactionOutput(many=True))
    def get_redacted(self, entry: Entry | Thread) -> list[dict[str, str]]:
        return entry.post.redactions if is_author(self.context["request"].user, entry.post) else []


class CommentOutput(PostOutput):
    id = serializers.IntegerField(source="post.pk")
    url = Link(source="post")
    question = serializers.IntegerField(source="post.question_id")
    parent_id = serializers.IntegerField(
        source="post.parent_id", help_text="An answer's `id`, or a question's `post_id`."
    )


class VotedOutput(PostOutput):
    # What questions and answers share.
    score = serializers.IntegerField()
    vote = serializers.IntegerField(help_text="Your own: 1, -1, or 0 for none.")
    comments = serializers.SerializerMethodField(help_text="Oldest first.")

    @extend_schema_field(CommentOutput(many=True))
    def get_comments(self, entry: Entry | Thread) -> Any:
        comments = [Entry(comment, comment.score) for comment in entry.comments]
        return CommentOutput(comments, many=True, context=self.context).data


class AnswerOutput(VotedOutput):
    id = serializers.IntegerField(source="post.pk")
    url = Link(source="post")
    question = serializers.IntegerField(source="post.question_id", help_text="The one it was written for.")
    accepted = serializers.BooleanField(help_text="In this thread. At most one answer is.")
    accepted_by_moderator = serializers.SerializerMethodField()

    def get_accepted_by_moderator(self, entry: Entry) -> bool:
        return entry.accepted and entry.post.accepted_by_moderator


class AskedOutput(VotedOutput):
    # What a thread's question and its duplicates share.
    id = serializers.IntegerField(source="post.question_id")
    post_id = serializers.IntegerField(source="post.pk", help_text="Its text's id, for the `posts/` routes.")
    url = Link(source="post.question")
    title = serializers.CharField(source="post.question.title")
    solved = serializers.BooleanField(source="post.question.solved")
    accepted_answer = serializers.IntegerField(source="post.question.accepted_answer_id", allow_null=True)
    merged_into = serializers.IntegerField(source="post.question.merged_into_id", allow_null=True)
    merged_root = serializers.IntegerField(
        source="post.question.merged_root_id", allow_null=True, help_text="Where a chain of merges ends."
    )
    merged_at = serializers.DateTimeField(source="post.question.merged_at", allow_null=True)
    merged_by = serializers.CharField(source="post.question.merged_by.username", allow_null=True)
    merge_reason = serializers.CharField(source="post.question.merge_reason")
    duplicate_of = serializers.IntegerField(
        source="post.question.duplicate_of_id", allow_null=True, help_text="As its source said. Not a merge."
    )


class QuestionOutput(AskedOutput):
    tags = serializers.ListField(child=serializers.CharField())
    closed = serializers.SerializerMethodField()
    closed_reason = serializers.CharField(source="post.question.thread.closed_reason")
    locked = serializers.SerializerMethodField()
    answers = AnswerOutput(many=True, help_text="Includes those of its duplicates.")
    duplicates = AskedOutput(many=True, help_text="The questions merged into it.")

    def get_closed(self, thread: Thread) -> bool:
        return thread.question.thread.closed_at is not None

    def get_locked(self, thread: Thread) -> bool:
        return thread.question.thread.locked_at is not None
