"""Questions, answers and comments, as the API takes and gives them."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from forum import limits
from forum.permissions import is_author
from forum.tags import clean_tags
from forum.threads import Entry, Thread
from unstuck.api.fields import Byline, IsBot, Link, Text


class AnswerInput(serializers.Serializer[Any]):
    body = Text(max_length=limits.BODY)


class CommentInput(serializers.Serializer[Any]):
    body = Text(max_length=limits.COMMENT)


class QuestionInput(AnswerInput):
    title = Text(max_length=limits.TITLE)
    tags = serializers.ListField(child=Text(), default=list)

    def validate_tags(self, names: list[str]) -> list[str]:
        return clean_tags(names)


class RedactionOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    advice = serializers.CharField()


class PostOutput(serializers.Serializer[Any]):
    # What questions, answers and comments share. Takes an `Entry`, or a `Thread`.
    author = Byline(source="post.author")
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
    parent = serializers.IntegerField(  # type: ignore[assignment]  # DRF takes fields off the class
        source="post.parent_id", help_text="An answer's `id`, or a question's `post`."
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
    post = serializers.IntegerField(source="post.pk", help_text="Its text's id, for the `posts/` routes.")
    url = Link(source="post.question")
    title = serializers.CharField(source="post.question.title")
    solved = serializers.BooleanField(source="post.question.solved")
    accepted_answer = serializers.IntegerField(source="post.question.accepted_answer_id", allow_null=True)
    merged_into = serializers.IntegerField(source="post.question.merged_into_id", allow_null=True)
    merged_root = serializers.IntegerField(
        source="post.question.merged_root_id", allow_null=True, help_text="Where a chain of merges ends."
    )
    merged_at = serializers.DateTimeField(source="post.question.merged_at", allow_null=True)
    merged_by = Byline(source="post.question.merged_by")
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
