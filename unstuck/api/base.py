"""What the API's views share."""

from typing import Any

from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from forum.models import User
from unstuck.api.authentication import CanAdminister, CanModerate

Routes = dict[str, type[APIView]]


class ModeratorView(APIView):
    permission_classes = [CanModerate]


class AdminView(APIView):
    permission_classes = [CanAdminister]


def actor_of(request: Request) -> User:
    assert isinstance(request.user, User), "only a token may write"
    return request.user


def validated(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
