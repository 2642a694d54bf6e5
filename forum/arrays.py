"""Long lists of numbers in a query.

Each goes as one parameter. Django and psycopg take longer over a thousand parameters than PostgreSQL does
over the query.
"""

from collections.abc import Iterable

from django.db.models import BooleanField, Expression, F, Func, Q, Value


def among(field: str, numbers: Iterable[int]) -> Q:
    """As `field__in`. In a prepared query, `numbers` may be a placeholder."""
    return equals_any(field, numbers if isinstance(numbers, Expression) else Value(array_of(numbers)))


def equals_any(field: str, array: object) -> Q:
    """`array` is an expression, or a prepared query's placeholder for any kind of list."""
    joined = {"template": "%(expressions)s)", "arg_joiner": " = ANY("}
    return Q(Func(F(field), array, output_field=BooleanField(), **joined))


def array_of(numbers: Iterable[int]) -> str:
    return f"{{{','.join(map(str, numbers))}}}"
