"""Subqueries that Django has no short way to write."""

from typing import Any

from django.db.models import F, Func, IntegerField, Q, QuerySet, Subquery, Value
from django.db.models.lookups import IsNull


def count_of(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(count=Func(F("pk"), function="COUNT", output_field=IntegerField())))


def has_row(rows: QuerySet[Any]) -> Q:
    """As `Exists`, but the planner cannot turn it round and start from the far larger side."""
    return Q(IsNull(Subquery(rows.values(one=Value(1))[:1]), False))
