from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from pgvector.django import SparseVectorField

from forum.models import Question
from triage.similar.terms import DIMENSIONS


class IndexEntry(models.Model):
    """Everything by which a thread is found. Written with its question's report, whose version it has."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="index_entry")
    gist = models.TextField()
    fingerprint = models.TextField(blank=True, db_index=True)
    answer_fingerprints = ArrayField(models.TextField(), default=list)
    cause = models.TextField(blank=True, db_index=True)
    error_type = models.TextField(blank=True)
    versions = models.JSONField(default=dict)
    frameworks = ArrayField(models.TextField(), default=list)
    terms = ArrayField(models.IntegerField())
    weights = SparseVectorField(dimensions=DIMENSIONS)

    class Meta:
        verbose_name_plural = "index entries"
        indexes = [
            GinIndex(fields=["terms"], name="entry_terms"),
            GinIndex(fields=["answer_fingerprints"], name="entry_answer_fingerprints"),
        ]

    def __str__(self) -> str:
        return f"index entry of question {self.question_id}"


class TermCount(models.Model):
    """How many threads hold a term. Recounted now and then, so that posting never waits on it."""

    ALL_THREADS = -1  # in place of a term: how many threads were counted

    term = models.IntegerField(primary_key=True)
    threads = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"term {self.term} in {self.threads} threads"


class Resemblance(models.Model):
    """Two threads that are close. Each pair is stored both ways, whatever has become of its threads."""

    class Strength(models.TextChoices):
        STRONG = "strong"
        MEDIUM = "medium"
        WEAK = "weak"  # never stored

    question = models.ForeignKey(Question, models.CASCADE, related_name="resemblances", db_index=False)
    other = models.ForeignKey(Question, models.CASCADE, related_name="+")
    score = models.FloatField()
    strength = models.TextField(choices=Strength)
    reasons = ArrayField(models.TextField())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "other"], name="compared_once")]
        indexes = [
            models.Index(
                fields=["-score"], condition=models.Q(question__gt=models.F("other")), name="closest_pairs"
            )
        ]

    def __str__(self) -> str:
        return f"question {self.question_id} is like {self.other_id}"
