from django.db import models


class Tally(models.Model):
    """One of the metrics' running totals. Every process adds to the same row, so it outlives them all."""

    metric = models.TextField()
    labels = models.JSONField()  # their values, in the metric's order
    part = models.TextField(blank=True)  # of a histogram: a bucket's upper bound, or "sum"
    value = models.FloatField()

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [
            models.UniqueConstraint(fields=["metric", "labels", "part"], name="one_tally_a_series")
        ]

    def __str__(self) -> str:
        return f"{self.metric} {self.labels} {self.part}"


class Heartbeat(models.Model):
    """When any process of one kind last showed life, on any machine, by the database's clock."""

    class Part(models.TextChoices):
        WEB = "web"
        WORKER = "worker"
        SCHEDULER = "scheduler"
        SCHEDULE = "schedule"  # a task made the whole way from the scheduler through Redis to a worker

    part = models.TextField(choices=Part, primary_key=True)
    seen_at = models.DateTimeField()
    back_at = models.DateTimeField()  # the end of its last silence

    def __str__(self) -> str:
        return f"{self.part} at {self.seen_at:%Y-%m-%d %H:%M:%S}"
