"""Long lists of numbers in a query.

Each goes as one parameter. Django and psycopg take longer over a thousand parameters than PostgreSQL does
over the query.
"""

from collections.abc import Iterable

from django.db.models import BooleanField, F, Func, Q, Value


def among(field: str, numbers: Iterable[int]) -> Q:
    """As `field__in`."""
    return Q(
        Func(
            F(field),
            _array(numbers),
            template="%(expressions)s)",
            arg_joiner=" = ANY(",
            output_field=BooleanField(),
        )
    )


def has_any(terms: Iterable[int]) -> Q:
    """On index entries, as is `has_all`."""
    return Q(terms__overlap=_array(terms))


def has_all(terms: Iterable[int]) -> Q:
    return Q(terms__contains=_array(terms))


def _array(numbers: Iterable[int]) -> Value:
    return Value(f"{{{','.join(map(str, numbers))}}}")
