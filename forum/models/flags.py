"""What members report to moderators, and the removals of spam that follow."""

from django.db import models
from django.utils import timezone


class Flag(models.Model):
    class Kind(models.TextChoices):
        SPAM = "spam", "Spam"
        ABUSE = "abuse", "Abuse"
        SECRET = "secret", "Leaked secret"
        OTHER = "other", "Something else"

    class Outcome(models.TextChoices):
        UPHELD = "upheld"
        DISMISSED = "dismissed"

    post = models.ForeignKey("Post", models.CASCADE, related_name="flags", db_index=False)
    flagger = models.ForeignKey("User", models.PROTECT, related_name="flags")
    kind = models.TextField(choices=Kind)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    outcome = models.TextField(choices=Outcome, blank=True)  # empty while it waits
    resolved_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "flagger"], name="one_flag_a_person")]
        indexes = [models.Index(fields=["post"], condition=models.Q(outcome=""), name="open_flags")]

    def __str__(self) -> str:
        return f"{self.kind} flag on post {self.post_id}"


class SpamRemoval(models.Model):
    """What it takes to undo one. The posts that it hid and the flags that it resolved carry its very time."""

    member = models.ForeignKey("User", models.PROTECT, related_name="spam_removals")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    votes = models.JSONField(default=list)  # [id, post, value, time]
    earlier_suspended_until = models.DateTimeField(null=True)
    earlier_suspension_reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"removal of the spam of member {self.member_id}"
