"""How often a caller may make a request. The count is in PostgreSQL, so every process shares it."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from forum.models import Bucket
from forum.pace import TooFast

# A leaky bucket in one statement. A count is not worth a wait for the disk, but a caller's own writes are.
TAKE = """
    INSERT INTO forum_bucket AS bucket (name, empty_at)
    SELECT %(name)s, clock_timestamp() + make_interval(secs => %(step)s)
    FROM current_setting('synchronous_commit') AS usual,
        set_config('synchronous_commit', CASE WHEN %(alone)s THEN 'off' ELSE usual END, true)
    ON CONFLICT (name) DO UPDATE
    SET empty_at = greatest(bucket.empty_at, clock_timestamp()) + make_interval(secs => %(step)s)
    WHERE bucket.empty_at <= clock_timestamp() + make_interval(secs => %(step)s) * (%(most)s - 1)
"""


@dataclass(frozen=True)
class Rate:
    """`most` may come at once, and room for them comes back evenly over the period."""

    things: str
    most: int
    period: timedelta = timedelta(minutes=1)
    period_in_words: str = "a minute"


def throttle(caller: str, rate: Rate) -> None:
    """Counts a request, or raises `TooFast`. Call it outside a transaction, which could undo the count."""
    if not settings.RATE_LIMITS:
        return
    step = rate.period / rate.most
    name, alone = f"{caller} {rate.things}", not connection.in_atomic_block
    with connection.cursor() as cursor:
        cursor.execute(TAKE, {"name": name, "step": step.total_seconds(), "most": rate.most, "alone": alone})
        if not cursor.rowcount:
            raise TooFast(f"The limit is {rate.most} {rate.things} {rate.period_in_words}.", step)


def clear_empty_buckets() -> None:
    Bucket.objects.filter(empty_at__lt=Now()).delete()
