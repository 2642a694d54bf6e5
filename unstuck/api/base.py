"""What the API's views share."""

from typing import Any

from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from forum import limits
from forum.models import User
from unstuck.api.authentication import CanAdminister, CanModerate, HasScope
from unstuck.api.fields import Text

Routes = dict[str, type[APIView]]

ROLES = {role.name.lower(): role for role in User.Role}


class ActionInput(Serializer[Any]):
    reason = Text(max_length=limits.REASON, allow_blank=True, default="", help_text="For the audit log.")


class OwnView(APIView):
    """About the token's owner, so reading needs a token too."""

    permission_classes = [IsAuthenticated, HasScope]


class ModeratorView(APIView):
    permission_classes = [CanModerate]


class AdminView(APIView):
    permission_classes = [CanAdminister]


class AuthorOrModeratorView(APIView):
    permission_classes = [CanModerate | HasScope]


def actor_of(request: Request) -> User:
    assert isinstance(request.user, User), "only a token may write"
    return request.user


def validated(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def reason_to_delete(request: Request) -> str:
    """From the body or the query, since some clients and proxies send no body with a DELETE."""
    return str(validated(ActionInput(data=request.data or request.query_params))["reason"])
