"""Querysets that are built and planned once, for the pages that are read most.

Django takes about a millisecond to turn a queryset into SQL, and PostgreSQL as long to plan it. Running it
takes a tenth of that. This is the one module that reaches into Django's compiler.
"""

import inspect
import time
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper
from django.db.models import BigIntegerField, Expression, Field, QuerySet, TextField
from django.db.models.sql.compiler import SQLCompiler
from psycopg import RawCursor
from psycopg.types.numeric import Int8

from forum.arrays import array_of

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

FIELDS: dict[object, Field[Any, Any]] = {
    int: BigIntegerField(),
    str: TextField(),
    list[int]: ArrayField(BigIntegerField()),
    list[str]: ArrayField(TextField()),
}
# Set on each connection, so that an operator's own server needs no tuning.
PLANNER = {
    "plan_cache_mode": "force_generic_plan",
    "jit": "off",  # compiling costs more than any of the forum's queries
    "random_page_cost": "1.1",  # at the default, meant for spinning disks, it reads whole tables
}


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Makes a function that returns a queryset return its rows.

    `build` runs once for each set of keyword arguments, which may shape the query. In place of its positional
    arguments it gets placeholders, which it can only hand to filters. One plan serves all their values.
    """
    parameters = inspect.signature(build).parameters.values()
    fields = [FIELDS[each.annotation] for each in parameters if each.kind != each.KEYWORD_ONLY]
    placeholders = [_Placeholder(number, field) for number, field in enumerate(fields, start=1)]

    @cache
    def statement(*shape: tuple[str, Any]) -> _Statement:
        return _Statement(build(*placeholders, **dict(shape)))  # type: ignore[arg-type]

    @wraps(build)
    def run(*values: Arguments.args, **shape: Arguments.kwargs) -> list[Row]:
        return statement(*shape.items()).run(values)

    return run


def allow_preparing(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Django's own cursors put their values into the SQL, so nothing of theirs is prepared."""
    connection.connection.prepare_threshold = 0
    connection.connection.execute("; ".join(f"SET {name} = {value}" for name, value in PLANNER.items()))


class _Placeholder(Expression):
    def __init__(self, number: int, output_field: Field[Any, Any]) -> None:
        super().__init__(output_field)
        self.number = number

    def as_sql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> tuple[str, list[Any]]:
        return f"${self.number}::{self.output_field.db_type(connection)}", []


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._queryset = queryset
        self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        # Constants go into the text, where the planner can match them to partial indexes.
        self._sql = connection.ops.compose_sql(*self._compiler.as_sql())  # type: ignore[attr-defined]
        columns = [column for column, _, _ in self._compiler.select]
        self._converters = self._compiler.get_converters(columns)

    def run(self, values: Sequence[object]) -> list[Any]:
        connection.close_if_health_check_failed()
        connection.ensure_connection()
        with connection.wrap_database_errors:
            raw = RawCursor(connection.connection)
        started = time.monotonic()
        with CursorWrapper(raw, connection) as cursor:
            cursor.execute(self._sql, [_typed(value) for value in values])
            rows = cursor.fetchall()
        if connection.queries_logged:  # Django's logging cursor cannot read a prepared statement's text
            seconds = f"{time.monotonic() - started:.3f}"
            connection.queries_log.append({"sql": f"{self._sql} -- {values}", "time": seconds})
        return self._objects(rows)

    def _objects(self, rows: list[tuple[Any, ...]]) -> list[Any]:
        """The queryset's own iterator makes them, from a compiler that has the rows already."""
        compiler: Any = copy(self._compiler)
        compiler.execute_sql = lambda *args, **kwargs: [rows]
        compiler.get_converters = lambda columns: self._converters
        queryset: Any = self._queryset.all()
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)


def _typed(value: Any) -> Any:
    """Left to itself, psycopg types a number by its size, and prepares a statement for each mix of types."""
    if isinstance(value, list) and not (value and isinstance(value[0], str)):
        return array_of(value)
    if isinstance(value, int):
        return Int8(value if value.bit_length() < 64 else 0)  # no row has so long an id, or 0
    return value
