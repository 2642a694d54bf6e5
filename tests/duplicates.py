"""Fills and reads the duplicate queue."""

from triage.duplicates.pairs import read_queue
from triage.models import Resemblance


def resemble(one, other, score=1.0):
    for first, second in [(one, other), (other, one)]:
        facts = {"score": score, "strength": "strong", "reasons": ["Same error"]}
        Resemblance.objects.update_or_create(question=first, other=second, defaults=facts)


def queued(after=None):
    """Each pair as its duplicate and its target."""
    return [(each.duplicate.question, each.target.question) for each in read_queue(after=after, size=100)]
