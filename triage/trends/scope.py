"""Which questions a figure is about, as SQL that the figures' queries start from."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection

from forum.keeping import Counts, kept
from forum.models.questions import UNDATED

QUESTIONS = (
    "forum_question AS question LEFT JOIN triage_indexentry AS entry ON entry.question_id = question.id"
)
# Of the thread that shows the question. Few are merged, so a look-up for those beats a join for all.
OF_THREAD = """CASE WHEN question.merged_root_id IS NULL THEN {0}
    ELSE (SELECT {0} FROM forum_question WHERE id = question.merged_root_id)
END"""
RELEASE = r"^\d+(?:\.\d+)?"  # 2.3, of both 2.3.0+cpu and 2.3.1
# Each release of the scope's framework that the asker named.
RELEASES = f"""ARRAY(
    SELECT DISTINCT substring(version FROM '{RELEASE}')
    FROM jsonb_array_elements_text(entry.versions -> %(framework)s::text) AS version
    WHERE version ~ '{RELEASE}'
)"""
IN_SCOPE = f"""
    question.created_at >= %(since)s AND question.created_at <= %(now)s AND question.created_at <> %(undated)s
    AND question.deleted_at IS NULL AND {OF_THREAD.format("deleted_at")} IS NULL
    AND (%(framework)s = '' OR entry.frameworks @> ARRAY[%(framework)s::text])
    AND (%(release)s = '' OR %(release)s = ANY({RELEASES}))
"""


@dataclass(frozen=True)
class Scope:
    now: datetime
    framework: str = ""
    release: str = ""  # of that framework, such as 2.3

    def fetch(self, sql: str, *, since: datetime, **parameters: Any) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(sql, {**vars(self), "since": since, "undated": UNDATED, **parameters})
            return list(cursor.fetchall())

    def kept(self, name: str, count: Callable[[], Counts]) -> Counts:
        return kept(repr((name, self.framework, self.release)), count)
