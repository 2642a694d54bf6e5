from django.db import models
from django.utils import timezone

from forum.models.sources import Sourced


class Post(Sourced):
    """A question's text, an answer or a comment."""

    class Kind(models.TextChoices):
        QUESTION = "question"
        ANSWER = "answer"
        COMMENT = "comment"

    kind = models.TextField(choices=Kind)
    # The question that it was written for. Nothing changes this, a merge included.
    question = models.ForeignKey("Question", models.CASCADE, related_name="posts")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="comments")
    author = models.ForeignKey("User", models.PROTECT, null=True, related_name="posts")

    body = models.TextField(blank=True)
    body_html = models.TextField(blank=True)
    html_version = models.TextField(db_index=True)
    revision = models.PositiveIntegerField(default=1)
    redactions = models.JSONField(default=list)  # the kinds of secret taken out of this revision

    score = models.IntegerField(default=0)
    created_at = models.DateTimeField(null=True, default=timezone.now)  # a source may not say
    edited_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)
    deleted_by = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    deleted_reason = models.TextField(blank=True)  # a moderator's, shown to the author
    accepted_by_moderator = models.BooleanField(default=False)  # when it was last accepted

    source_url = models.TextField(blank=True)
    licence = models.TextField(blank=True)

    class Meta(Sourced.Meta):
        indexes = [
            models.Index(
                fields=["question"],
                include=["author", "created_at"],
                condition=models.Q(kind="answer", deleted_at=None),
                name="live_answers",
            ),
            models.Index(fields=["author"], condition=models.Q(deleted_at=None), name="live_posts_by_author"),
        ]
        constraints = [
            *Sourced.Meta.constraints,
            models.UniqueConstraint(
                fields=["question"], condition=models.Q(kind="question"), name="one_opening_post"
            ),
            models.CheckConstraint(
                condition=models.Q(kind="comment", parent__isnull=False)
                | models.Q(kind__in=["question", "answer"], parent__isnull=True),
                name="only_comments_have_parents",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        """Under the question that it was written for, so the address outlasts any merge or undoing."""
        heads_page = self.is_question and self.question.merged_into_id is None
        anchor = "" if heads_page else f"#post-{self.pk}"
        return f"{self.question.get_absolute_url()}{anchor}"

    @property
    def is_question(self) -> bool:
        return self.kind == self.Kind.QUESTION

    @property
    def is_answer(self) -> bool:
        return self.kind == self.Kind.ANSWER

    @property
    def is_deleted(self) -> bool:
        return self.deleted_at is not None

    @property
    def is_comment(self) -> bool:
        return self.kind == self.Kind.COMMENT


class Revision(models.Model):
    """A post as one person left it. The first is written with the post."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    editor = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    summary = models.TextField(blank=True)
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    # Changes, not the whole list: triage also tags, between revisions.
    tags_added = models.JSONField(default=list)
    tags_removed = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "number"], name="revision_numbered_once")]

    def __str__(self) -> str:
        return f"revision {self.number} of post {self.post_id}"


class Vote(models.Model):
    class Value(models.IntegerChoices):
        UP = 1
        DOWN = -1

    post = models.ForeignKey(Post, models.CASCADE, related_name="votes")
    voter = models.ForeignKey("User", models.PROTECT, related_name="votes")
    value = models.SmallIntegerField(choices=Value)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["post", "voter"], name="one_vote_a_person"),
            models.CheckConstraint(condition=models.Q(value__in=[1, -1]), name="vote_is_up_or_down"),
        ]

    def __str__(self) -> str:
        return f"{self.value:+} on post {self.post_id}"
