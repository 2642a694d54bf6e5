"""Looks at the whole database, so that a table added later is looked at too."""

from django.contrib.sessions.models import Session
from django.db import connection


def dump(*, without=()):
    """Every row of every table as text, in one query."""
    tables = [table for table in connection.introspection.table_names() if table not in without]
    rows = " UNION ALL ".join(f"SELECT '{table}', row_to_json(t)::text FROM {table} t" for table in tables)
    with connection.cursor() as cursor:
        cursor.execute(rows)
        return set(cursor.fetchall())


def tables_holding(text):
    sessions = {("django_session", str(session.get_decoded())) for session in Session.objects.all()}
    return {table for table, row in dump() | sessions if text.lower() in row.lower()}


def fresh(row):
    return type(row).objects.get(pk=row.pk)
