from django.db import models
from django.urls import reverse
from django.utils import timezone

from forum.models import Post, User

ID_PREFIX = "taught-"


class TaughtCause(models.Model):
    """A cause that a moderator made of an accepted answer. It is offered for its example's error."""

    title = models.TextField()
    family = models.TextField()
    explanation = models.TextField(blank=True)
    fix = models.TextField()

    answer = models.ForeignKey(Post, models.CASCADE, related_name="+")
    # The question as it stood then, so that no later edit can turn the cause on another error.
    example = models.ForeignKey(Post, models.CASCADE, related_name="+")
    example_revision = models.PositiveIntegerField()
    error = models.JSONField(default=dict)  # the type and message of the example's error, if it has one

    # A post must meet both conditions, if both are set.
    needs_error = models.BooleanField()
    phrase = models.TextField(blank=True)

    # The error's key in the index. Derived from the example, and again whenever keys are made differently.
    fingerprint = models.TextField(blank=True)
    reader_version = models.TextField(blank=True)

    teacher = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    is_retired = models.BooleanField(default=False)
    is_paused = models.BooleanField(default=False)  # while its answer or example is hidden

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(needs_error=True) | ~models.Q(phrase=""), name="taught_with_a_condition"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("cause", args=[self.cause_id])

    @property
    def cause_id(self) -> str:
        """Its id in reports and verdicts, beside those of the catalogue."""
        return f"{ID_PREFIX}{self.pk}"

    @property
    def is_offered(self) -> bool:
        return not (self.is_retired or self.is_paused)
