from datetime import datetime, timedelta
from urllib.parse import urlsplit
from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone

from forum.models import Event
from unstuck.encryption import decrypt

PING = "ping"
ROTATION_OVERLAP = timedelta(days=1)


class Topic(models.TextChoices):
    ASKED = "question.asked", "A question is asked"
    TRIAGED = "question.triaged", "Triage has read a question"
    ANSWERED = "question.answered", "A question is answered"
    SOLVED = "question.solved", "An answer is accepted"
    MERGED = "question.merged", "A duplicate is merged"
    FLAGGED = "post.flagged", "A post is flagged"


class Webhook(models.Model):
    """An address, and what it wants to hear of. Its row is the lock for writing its deliveries."""

    class Format(models.TextChoices):
        JSON = "json", "JSON"
        SLACK = "slack", "Slack-compatible"

    class State(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"  # by an admin; deliveries gather, and wait
        DISABLED = "disabled"  # by the receiver, with a 410; none gather

    name = models.TextField(blank=True)
    url = models.TextField()
    events = ArrayField(models.TextField(choices=Topic))
    tags = ArrayField(models.TextField(), default=list)  # names, so that a tag need not be in use yet
    format = models.TextField(choices=Format, default=Format.JSON)
    state = models.TextField(choices=State, default=State.ACTIVE)
    secret = models.TextField()  # encrypted, like the next: signing needs it whole, so it cannot be hashed
    previous_secret = models.TextField(blank=True)
    rotated_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    # When it last changed what it listens for.
    listening_since = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name or self.host

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])

    @property
    def host(self) -> str:
        """The rest of the address is often a secret."""
        return urlsplit(self.url).netloc

    @property
    def plain_secret(self) -> str:
        return decrypt(self.secret)

    @property
    def signing_secrets(self) -> list[str]:
        is_rotating = self.rotated_at and timezone.now() < self.rotated_at + ROTATION_OVERLAP
        if is_rotating and self.previous_secret:
            return [self.plain_secret, decrypt(self.previous_secret)]
        return [self.plain_secret]


class Delivery(models.Model):
    """One event for one webhook. It copies no text: the payload is made for each attempt."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"
        WITHDRAWN = "withdrawn"  # its post was hidden, or what it tells of was undone

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="+", db_index=False)
    topic = models.TextField(choices=[*Topic.choices, (PING, "A test")])
    # Random, as a restored backup would hand out a row's number again.
    uuid = models.UUIDField(default=uuid4)
    state = models.TextField(choices=State, default=State.PENDING)
    tries = models.PositiveSmallIntegerField(default=0)  # since it was made or last resent
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "webhook", "topic"], name="one_delivery_a_topic")
        ]
        indexes = [
            models.Index(fields=["webhook", "-id"], name="newest_deliveries"),
            models.Index(
                fields=["webhook", "due_at"], condition=models.Q(state="pending"), name="due_deliveries"
            ),
        ]

    def __str__(self) -> str:
        return f"delivery {self.pk} to webhook {self.webhook_id}"

    @property
    def message_id(self) -> str:
        return f"msg_{self.uuid.hex}"

    @property
    def next_attempt_at(self) -> datetime | None:
        """None also while its webhook holds it back."""
        may_go = self.topic == PING or self.webhook.state == Webhook.State.ACTIVE
        return self.due_at if may_go and self.state == self.State.PENDING else None


class Attempt(models.Model):
    """Keeps nothing that the receiver wrote, which might repeat the payload or the address."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    status = models.PositiveSmallIntegerField(null=True)
    problem = models.TextField(blank=True)  # why there is no status
    started_at = models.DateTimeField()
    milliseconds = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"attempt {self.pk} at delivery {self.delivery_id}"

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300
