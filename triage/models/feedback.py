from django.db import models

from forum.models import Post, Question, User


class Correction(models.Model):
    """What people put right about a question's diagnosis. Every later analysis applies it."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="correction")
    facts = models.JSONField(default=dict)  # a name, and all of its values
    # The chosen error's type and message. Its position and fingerprint would not outlast an edit or upgrade.
    error = models.JSONField(default=dict)

    # Only moderators set these.
    cause = models.TextField(blank=True, default="")  # the right one's id
    dropped = models.JSONField(default=list)  # the ids of wrong ones
    is_hidden = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"correction of question {self.question_id}"


class Verdict(models.Model):
    """What one reader made of a cause that a question was offered."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="verdicts")
    cause = models.TextField()
    voter = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_right = models.BooleanField(null=True)  # None once taken back
    # The answer that "This fixed it" wrote. It counts as a fix while it is the accepted one.
    answer = models.OneToOneField(Post, models.SET_NULL, null=True, related_name="verdict")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "cause", "voter"], name="one_verdict_each")
        ]

    def __str__(self) -> str:
        return f"verdict on {self.cause} for question {self.question_id}"
