"""Makes a forum ten times as large, with one INSERT a table.

Every table that refers to a question or a post is copied, with all of its columns. A copy's id is its
original's, plus the table's highest id for each copy. `variation` says how copies differ.
"""

from typing import Any

from django.db import connection, transaction
from psycopg import Connection

from bench.data import LONG_THREAD, TIMES, variation
from bench.data.tables import Column, read_tables, without_indexes
from forum.inbox import reading as inbox
from forum.models import Notification, Question
from triage import recounting
from triage.similar.index import count_terms

QUESTIONS, POSTS, USERS, TAGS = "forum_question", "forum_post", "forum_user", "forum_tag"
ENTRIES, RESEMBLANCES = "triage_indexentry", "triage_resemblance"
# Threads share these. Only some are copied, by how often each is used; a link to the rest stays as it is.
USES = {
    USERS: "SELECT author_id AS id, count(*) FROM forum_post GROUP BY 1",
    TAGS: "SELECT tag_id AS id, count(*) FROM forum_taglink GROUP BY 1",
}

NEW_KEY = "left(md5({} || copy), 16)"
NEW_KEYS = f"ARRAY(SELECT {NEW_KEY.format('key')} FROM unnest({{0}}) AS key)"
# What a column becomes, by its name in any table or in one. `{0}` is the original's value.
VARIED = {
    "source_id": "CASE WHEN {0} = '' THEN '' ELSE {0} || '~' || copy END",
    "duplicate_of_source_id": "CASE WHEN {0} = '' THEN '' ELSE {0} || '~' || copy END",
    "title": "CASE WHEN {0} = '' THEN '' ELSE {0} || ' (run ' || thread.number || ')' END",
    "error_line": "translate({0}, '123456789', substr('123456789123456789', copy + 1, 9))",
    "fingerprint": f"CASE WHEN has_new_error AND {{0}} <> '' THEN {NEW_KEY.format('{0}')} ELSE {{0}} END",
    "error_keys": f"CASE WHEN has_new_error THEN {NEW_KEYS} ELSE {{0}} END",
    f"{USERS}.username": "left({0}, 20) || '.' || copy || '.' || original.id",
    f"{USERS}.email": "''",
    f"{TAGS}.name": "{0} || '.copy' || copy",
    f"{ENTRIES}.terms": "entry.terms",
    f"{ENTRIES}.weights": "entry.weights",
    f"{ENTRIES}.vector": "entry.vector",
    f"{RESEMBLANCES}.score": "{0} - copy * 0.001",
    "forum_event.position": "{0} - copy * (SELECT max(position) - min(position) + 1 FROM forum_event)",
}
EARLIER = "CASE WHEN {0} = 'epoch' THEN {0} ELSE {0} - thread.earlier END"  # the epoch stands for no date

# A larger forum has more close matches for each thread, so each pair also joins one copy to the next.
ACROSS_COPIES = f"""
    WITH next AS (SELECT (question_id > other_id)::int * 2 - 1 AS step, * FROM {RESEMBLANCES})
    INSERT INTO {RESEMBLANCES} ({{columns}}, other_id)
    SELECT {{columns}}, (other_id - 1 + step * %(span)s + %(all)s) %% %(all)s + 1 FROM next
"""


def clone() -> None:
    """All or nothing. The forum's processes wait while it runs."""
    if Question.objects.filter(source_id=f"{LONG_THREAD}~1").exists():
        return
    with transaction.atomic():
        database = connection.connection
        database.execute("SET LOCAL work_mem = '256MB'; SET LOCAL maintenance_work_mem = '1GB'")
        database.execute("SELECT setseed(0)")
        variation.stage_threads(database)
        variation.stage_entries(database)
        Cloner(database).copy_tables()
    count_terms()
    inbox.recount(set(Notification.objects.values_list("user", flat=True)))
    connection.connection.execute("VACUUM ANALYZE")
    recounting.recount()


class Cloner:
    def __init__(self, database: Connection[Any]) -> None:
        self.database = database
        tables = read_tables(database)
        of_threads = [name for name, columns in tables.items() if _thread_of(name, columns)]
        self.tables = {name: tables[name] for name in [*USES, *of_threads]}
        self.spans: dict[str, int] = {
            table: next(database.execute(f"SELECT coalesce(max(id), 0) FROM {table}"))[0]
            for table, columns in self.tables.items()
            if any(column.is_serial for column in columns)
        }

    def copy_tables(self) -> None:
        with without_indexes(self.database, list(self.tables)):
            for table in self.tables:
                added = self._copy(table)
                print(f"  {added:,} more rows in {table}", flush=True)
            self._join_copies()
            print("  Building the indexes", flush=True)

    def _copy(self, table: str) -> int:
        columns = self.tables[table]
        names = ", ".join(f'"{column.name}"' for column in columns)
        values = ", ".join(self._value(table, column) for column in columns)
        copied = self.database.execute(f"INSERT INTO {table} ({names}) SELECT {values} {self._rows(table)}")
        if table in self.spans:
            self.database.execute(
                f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}"
            )
        return copied.rowcount

    def _rows(self, table: str) -> str:
        if table in USES:
            return (
                f"FROM {table} AS original JOIN ({USES[table]}) AS uses USING (id)"
                f" JOIN generate_series(1, {TIMES - 1}) AS copy"
                f" ON random() * uses.count + 0 * copy < {variation.NOVELTY}"  # drawn anew for each copy
            )
        thread = _thread_of(table, self.tables[table])
        rows = f"FROM {table} AS original {thread}"
        if table == ENTRIES:
            rows += " JOIN copied_entry AS entry USING (question, copy)"
        return f"{rows} ORDER BY copy, 1"  # as they would lie on disk, had they come in one by one

    def _value(self, table: str, column: Column) -> str:
        original = f'original."{column.name}"'
        target = table if column.is_serial else column.refers_to
        if target in self.spans:
            moved = f"{original} + copy * {self.spans[target]}::bigint"
            if column.refers_to in USES:
                return f"CASE WHEN {moved} IN (SELECT id FROM {target}) THEN {moved} ELSE {original} END"
            return moved
        if column.type.startswith("timestamp") and table not in USES:
            return EARLIER.format(original)
        return VARIED.get(f"{table}.{column.name}", VARIED.get(column.name, "{0}")).format(original)

    def _join_copies(self) -> None:
        kept = [column.name for column in self.tables[RESEMBLANCES] if column.name not in ("id", "other_id")]
        span = self.spans[QUESTIONS]
        self.database.execute(
            ACROSS_COPIES.format(columns=", ".join(kept)), {"span": span, "all": span * TIMES}
        )


def _thread_of(table: str, columns: list[Column]) -> str | None:
    """The SQL that joins a table's rows to the copies of their threads, if they belong to threads."""
    join = "JOIN copied_thread AS thread ON thread.question ="
    links = {column.name: column.refers_to for column in columns}
    if table == QUESTIONS:
        return f"{join} original.id"
    if links.get("question_id") == QUESTIONS:
        return f"{join} original.question_id"
    post = next((name for name, target in links.items() if target == POSTS), None)
    return post and f"JOIN {POSTS} AS post ON post.id = original.{post} {join} post.question_id"
