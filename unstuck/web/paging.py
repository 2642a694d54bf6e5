"""Paging the lists that are not of threads."""

from django.db.models import QuerySet
from django.http import HttpRequest

from forum.paging import Row, page_by_id
from unstuck.web.lists import page_start

PAGE_SIZE = 30


def newest_page(
    request: HttpRequest, rows: QuerySet[Row], *, size: int = PAGE_SIZE
) -> tuple[list[Row], int | None]:
    """The page that the request asks for, and the key that the next one starts after."""
    return page_by_id(rows, after=page_start(request), size=size)
