from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework.generics import GenericAPIView

from unstuck.api.base import ModeratorView, NewestFirst

Row = TypeVar("Row", bound=Model)


class PagedList(ModeratorView, GenericAPIView[Any]):
    pagination_class = NewestFirst

    def page_of(self, rows: QuerySet[Row]) -> list[Row]:
        return list(self.paginate_queryset(rows) or [])
