from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone
from django.utils.text import slugify

from forum.addresses import address
from forum.models.sources import Sourced

if TYPE_CHECKING:
    from forum.models.posts import Post

SOLVED = models.Q(accepted_answer__isnull=False) | models.Q(closed_as_completed=True)
UNLISTED = models.Q(deleted_at__isnull=False) | models.Q(merged_into__isnull=False)
SLUG_LENGTH = 70
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)  # lists a thread last when its source gave no date


class Question(Sourced):
    """A thread. Its text is in its posts, so that lists never read a body; its row is the thread's lock."""

    title = models.TextField()
    author = models.ForeignKey("User", models.PROTECT, null=True, related_name="questions")
    created_at = models.DateTimeField(default=timezone.now)
    accepted_answer = models.ForeignKey("Post", models.SET_NULL, null=True, related_name="+")
    # What its asker or a moderator chose: among its own answers, and later among merged ones.
    # `accepted_answer` is worked out from these in `forum.acceptance`, so a merge overwrites no choice.
    own_choice = models.ForeignKey("Post", models.SET_NULL, null=True, related_name="+")
    merged_choice = models.ForeignKey("Post", models.SET_NULL, null=True, related_name="+")
    closed_as_completed = models.BooleanField(default=False)  # how a tracker's threads are resolved
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="duplicates")
    # Where the chain of `merged_into` ends: the thread that shows this one.
    merged_root = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged_questions")
    merged_at = models.DateTimeField(null=True)
    merged_by = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    merge_reason = models.TextField(blank=True)
    # Whether its accepted answer stands in for one that `merged_into` lacks.
    lends_answer = models.BooleanField(default=False)
    # What its source said. That is only a link: a moderator decides whether to merge.
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    duplicate_of_source_id = models.TextField(blank=True)  # the original may be imported later, or never
    closed_at = models.DateTimeField(null=True)
    closed_reason = models.TextField(blank=True)
    locked_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta(Sourced.Meta):
        indexes = [
            models.Index(fields=["-created_at", "-id"], name="newest_questions"),
            models.Index(fields=["author", "-created_at", "-id"], name="newest_by_author"),
            models.Index(fields=["-created_at", "-id"], condition=SOLVED, name="newest_solved"),
            models.Index(fields=["id"], condition=UNLISTED, name="unlisted_questions"),
        ]
        constraints = [
            *Sourced.Meta.constraints,
            models.CheckConstraint(
                condition=~models.Q(merged_into=models.F("id")), name="not_merged_into_itself"
            ),
            models.CheckConstraint(
                condition=~models.Q(merged_root=models.F("id")), name="merges_make_no_cycle"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        slug = slugify(self.title[:SLUG_LENGTH]) or "question"
        return f"{address('question', self.pk)}{slug}/"

    @property
    def solved(self) -> bool:
        return self.accepted_answer_id is not None or self.closed_as_completed

    @property
    def asked_at(self) -> datetime | None:
        return None if self.created_at == UNDATED else self.created_at

    @property
    def thread_id(self) -> int:
        """The question whose page shows this one."""
        return self.merged_root_id or self.pk

    @property
    def thread(self) -> "Question":
        return self.merged_root or self

    @cached_property
    def opening(self) -> "Post":
        return self.posts.get(kind="question")
