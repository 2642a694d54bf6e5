from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Now
from pgvector.django import HalfVectorField, HnswIndex, SparseVectorField

from forum.models import Question
from triage.similar import embedding
from triage.similar.terms import DIMENSIONS


class IndexEntry(models.Model):
    """Everything by which a thread is found. Written with its question's report, whose version it has."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="index_entry")
    written_at = models.DateTimeField(db_default=Now())
    is_compared = models.BooleanField(default=False)  # its resemblances are stored

    gist = models.TextField()
    fingerprint = models.TextField(blank=True)
    error_type = models.TextField(blank=True)
    error_keys = ArrayField(models.TextField(), default=list)
    answer_error_keys = ArrayField(models.TextField(), default=list)
    cause = models.TextField(blank=True, db_index=True)
    frameworks = ArrayField(models.TextField(), default=list)
    versions = models.JSONField(default=dict)
    facets = ArrayField(models.TextField(), default=list)  # their names, for an index to join with `terms`
    may_be_solved = models.BooleanField(default=False)  # its thread is, or was: see `forum.actions.solving`

    terms = ArrayField(models.IntegerField())
    weights = SparseVectorField(dimensions=DIMENSIONS)
    length = models.PositiveIntegerField(default=0)
    vector = HalfVectorField(dimensions=embedding.DIMENSIONS, null=True)
    embedded_with = models.TextField(blank=True, db_index=True)

    class Meta:
        verbose_name_plural = "index entries"
        indexes = [
            # Every search would read through a list of pending updates, once for each of its terms.
            GinIndex(fields=["terms"], fastupdate=False, name="entry_terms"),
            # Solved threads are few, and are the ones that people filter for.
            GinIndex(
                fields=["terms", "facets"],
                condition=models.Q(may_be_solved=True),
                fastupdate=False,
                name="solved_entries",
            ),
            HnswIndex(fields=["vector"], opclasses=["halfvec_ip_ops"], name="entry_vectors"),
            GinIndex(fields=["facets"], fastupdate=False, name="entry_facets"),
            GinIndex(fields=["error_keys"], fastupdate=False, name="entry_errors"),
            models.Index(fields=["fingerprint", "cause", "question"], name="same_errors"),
            models.Index(fields=["question"], condition=models.Q(is_compared=False), name="not_compared"),
        ]

    def __str__(self) -> str:
        return f"index entry of question {self.question_id}"


class Facet(models.Model):
    """One thing that a search can filter a thread by. Written with the thread's entry."""

    pk = models.CompositePrimaryKey("question", "name", "rank")
    question = models.ForeignKey(Question, models.CASCADE, related_name="+", db_index=False)
    name = models.TextField()
    rank = models.BigIntegerField()  # a version, as a number that compares
    question_created_at = models.DateTimeField()  # so that the newest threads are read off an index

    class Meta:
        indexes = [
            models.Index(
                fields=["name", "-question_created_at", "-question", "rank"], name="newest_with_a_facet"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} of question {self.question_id}"


class TermCount(models.Model):
    """How many threads hold a term, if several do. Recounted now and then, so posting never waits on it."""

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
                fields=["-score", "id"],
                condition=models.Q(question__gt=models.F("other")),
                name="closest_pairs",
            )
        ]

    def __str__(self) -> str:
        return f"question {self.question_id} is like {self.other_id}"
