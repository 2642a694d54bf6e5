"""Which parts of the forum are alive. All times are the database's, so machines' clocks may differ."""

import math
from dataclasses import dataclass

from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from unstuck.monitoring.models import Heartbeat

Part = Heartbeat.Part

SILENCE_SECONDS = 45  # several beats, so that one lost on a busy machine means nothing
BEAT = """
INSERT INTO monitoring_heartbeat AS last (part, seen_at, back_at) VALUES (%s, now(), now())
ON CONFLICT (part) DO UPDATE SET
    seen_at = now(),
    back_at = CASE WHEN last.seen_at < now() - make_interval(secs => %s) THEN now() ELSE last.back_at END
"""


@dataclass(frozen=True)
class Sighting:
    seconds_ago: float = math.inf
    seconds_back: float = 0  # since the end of its last silence

    @property
    def is_recent(self) -> bool:
        return self.seconds_ago < SILENCE_SECONDS


def beat(part: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(BEAT, [part, SILENCE_SECONDS])


def sightings() -> dict[str, Sighting]:
    rows = Heartbeat.objects.values_list("part", Now() - F("seen_at"), Now() - F("back_at"))
    seen = {part: Sighting(ago.total_seconds(), back.total_seconds()) for part, ago, back in rows}
    return {part: seen.get(part, Sighting()) for part in Part.values}
