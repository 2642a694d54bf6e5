"""What is remembered of requests, for a short while."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """A request that came with an idempotency key and was carried out. Written in the same transaction."""

    owner = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    key_digest = models.TextField()
    request_digest = models.TextField()
    sealed_reply = models.BinaryField(null=True)  # null once its text had to be erased
    numbers = ArrayField(models.BigIntegerField(), default=list)  # in the reply, so every id that it names
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key_digest"], name="one_receipt_a_key")]

    def __str__(self) -> str:
        return f"receipt of {self.created_at:%Y-%m-%d %H:%M}"


class Bucket(models.Model):
    """How much of one rate limit one caller has used. Each request puts off the time when it is empty."""

    name = models.TextField(primary_key=True)
    empty_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
