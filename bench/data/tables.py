"""What PostgreSQL says of the forum's tables, so that cloning needs no list of them or their columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from psycopg import Connection

COLUMNS = """
    SELECT attrelid::regclass::text, attname::text, atttypid::regtype::text, attidentity <> '',
        (SELECT confrelid::regclass::text FROM pg_constraint
         WHERE contype = 'f' AND conrelid = attrelid AND conkey = ARRAY[attnum])
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
        AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    ORDER BY 1, attnum
"""
# Each row is a statement that takes something away, and one that puts it back.
SCAFFOLDING = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = ANY(%(tables)s::regclass[]) AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
    UNION ALL
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I ', conrelid::regclass, conname)
            || pg_get_constraintdef(oid)
    FROM pg_constraint WHERE conrelid = ANY(%(tables)s::regclass[]) AND contype IN ('f', 'u')
"""


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    is_serial: bool
    refers_to: str | None  # a table


def read_tables(database: Connection[Any]) -> dict[str, list[Column]]:
    tables: dict[str, list[Column]] = {}
    for table, *column in database.execute(COLUMNS):
        tables.setdefault(table, []).append(Column(*column))
    return tables


@contextmanager
def without_indexes(database: Connection[Any], tables: list[str]) -> Iterator[None]:
    """Building them once is far quicker than keeping them up, and checks every new row. Primary keys stay."""
    statements = database.execute(SCAFFOLDING, {"tables": tables}).fetchall()
    for removal, _ in statements:
        database.execute(removal)
    yield
    for _, restoral in statements:
        database.execute(restoral)
