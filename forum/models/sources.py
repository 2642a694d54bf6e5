from uuid import uuid4

from django.db import models

SAMPLES = "samples"


class Sourced(models.Model):
    """Something that may have come from elsewhere, and is then unique by its source and outside id."""

    source = models.TextField(blank=True)
    source_id = models.TextField(blank=True)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["source_id", "source"],  # the id first: an input may not say its site
                condition=~models.Q(source=""),
                name="%(class)s_unique_in_source",
            )
        ]

    @property
    def is_sample(self) -> bool:
        return self.source == SAMPLES


class Identity(models.Model):
    """One row, made by the first export. By it the forum knows its own posts when they come back."""

    mark = models.UUIDField(default=uuid4)

    def __str__(self) -> str:
        return self.source

    @property
    def source(self) -> str:
        return f"unstuck:{self.mark.hex}"
