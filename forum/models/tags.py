from typing import Self

from django.db import models
from django.urls import reverse

from forum.models.questions import Question


class Tag(models.Model):
    """A name. A synonym has no threads or followers, and leads straight to a tag that is not one."""

    name = models.TextField(unique=True)
    description = models.TextField(blank=True, default="")
    synonym_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="synonyms")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tag", args=[self.name])


class TagLink(models.Model):
    class State(models.TextChoices):
        SUGGESTED = "suggested"  # by triage, which may take it back
        CHOSEN = "chosen"  # by a person
        REMOVED = "removed"  # by a person; remembered, so that triage does not put it back

    question = models.ForeignKey("Question", models.CASCADE, related_name="tag_links")
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="links")
    state = models.TextField(choices=State)
    # The question's, which never changes. With it, a tag's page is read off an index however rare the tag.
    question_created_at = models.DateTimeField()
    # Likewise for its solved threads, however few: see `forum.actions.solving`.
    may_be_solved = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["tag", "-question_created_at", "-question"], name="newest_by_tag"),
            models.Index(
                fields=["tag", "-question_created_at", "-question"],
                condition=models.Q(may_be_solved=True),
                name="newest_solved_by_tag",
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["question", "tag"], name="tagged_once")]

    def __str__(self) -> str:
        return f"tag {self.tag_id} {self.state} on question {self.question_id}"

    @classmethod
    def between(cls, question: Question, tag: Tag, state: str) -> Self:
        return cls(
            question=question,
            tag=tag,
            state=state,
            question_created_at=question.created_at,
            may_be_solved=question.solved,
        )


class TagMerge(models.Model):
    """What a merge took from a tag, so that it can be given back."""

    name = models.TextField(unique=True)
    into = models.ForeignKey(Tag, models.CASCADE, related_name="merges")
    description = models.TextField(blank=True)
    lent_description = models.BooleanField(default=False)  # `into` had none, and took this one
    links = models.JSONField()  # a question's id, its state under `name`, and its state under `into` or null
    followers = models.JSONField()  # a member's id, and whether they followed `into` as well
    synonyms = models.JSONField()  # names

    def __str__(self) -> str:
        return f"merge of {self.name} into tag {self.into_id}"
