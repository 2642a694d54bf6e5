"""Pages of any table, newest first. Lists of threads have their own, in `lists`."""

from typing import TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


def page_by_id(rows: QuerySet[Row], *, after: int | None, size: int) -> tuple[list[Row], int | None]:
    """A page, and the next one's `after` if any. Rows that come or go make none repeat or be missed."""
    if after is not None:
        rows = rows.filter(pk__lt=after)
    found = list(rows.order_by("-pk")[: size + 1])
    return found[:size], found[size - 1].pk if len(found) > size else None
