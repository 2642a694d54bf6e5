from django.db import models
from django.utils import timezone

from forum.models import Question, User


class Suggestion(models.Model):
    """A member's word that `question` repeats `other`. It stays, whatever a moderator decides."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Question, models.CASCADE, related_name="+")
    member = models.ForeignKey(User, models.PROTECT, related_name="duplicate_suggestions")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "other", "member"], name="suggested_once")]

    def __str__(self) -> str:
        return f"question {self.question_id} may repeat {self.other_id}"


class Rejection(models.Model):
    """Two questions that are not duplicates, and so neither are the threads that they are merged into.

    Each pair is stored both ways, as a `Resemblance` is.
    """

    question = models.ForeignKey(Question, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Question, models.CASCADE, related_name="+")
    moderator = models.ForeignKey(User, models.PROTECT, related_name="+")
    by_unmerging = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "other"], name="rejected_once")]

    def __str__(self) -> str:
        return f"question {self.question_id} does not repeat {self.other_id}"
