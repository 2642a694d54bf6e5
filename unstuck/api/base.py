"""What the API's views share."""

import re
from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from forum.models import User
from unstuck.api.authentication import CanModerate

Routes = dict[str, type[APIView]]


class ModeratorView(APIView):
    permission_classes = [CanModerate]


class NewestFirst(CursorPagination):
    ordering = "-pk"
    page_size = 30
    page_size_query_param = "limit"
    max_page_size = 100

    def decode_cursor(self, request: Request) -> Cursor | None:
        """DRF would hand the position to the query unchecked."""
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not re.fullmatch("[0-9]{1,18}", str(cursor.position)):
            raise NotFound(self.invalid_cursor_message)
        return cursor


def actor_of(request: Request) -> User:
    assert isinstance(request.user, User), "only a token may write"
    return request.user


def validated(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
