from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from forum.models import Post


class Report(models.Model):
    """The latest analysis of a question or answer. While it is pending, this row is also the job to do it."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="report")

    status = models.TextField(choices=Status, default=Status.PENDING)
    generation = models.PositiveIntegerField(default=1)  # counts requests, so that a late result is dropped
    is_urgent = models.BooleanField(default=True)  # someone is waiting for it, and it is announced
    attempts = models.PositiveSmallIntegerField(default=0)
    requested_at = models.DateTimeField(db_default=Now())
    due_at = models.DateTimeField(db_default=Now())  # a worker's claim moves it ahead

    data = models.JSONField(default=dict)  # a question's last result, kept while a newer one is pending
    engine_version = models.TextField(blank=True, db_index=True)
    analysed_at = models.DateTimeField(null=True)
    # Copied out of `data`, which can be large, for lists and the index.
    error_line = models.TextField(blank=True)
    fingerprint = models.TextField(blank=True)
    error_keys = ArrayField(models.TextField(), default=list)
    cause = models.TextField(blank=True, db_index=True)  # the first
    confidence = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["is_urgent", "post"], condition=models.Q(status="pending"), name="due_reports"
            ),
            models.Index(
                fields=["status", "is_urgent", "requested_at"],
                condition=~models.Q(status="done"),
                name="unfinished_reports",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.status} report on post {self.post_id}"
