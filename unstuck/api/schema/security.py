"""Which token a route needs. Its own permissions are asked, so the schema cannot disagree with them."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from rest_framework.exceptions import APIException
from rest_framework.views import APIView

from forum.models import Token, User

SCHEME = {
    "type": "http",
    "scheme": "bearer",
    "description": "A token from your settings or `unstuck token`. Each route names the scope that it needs.",
}
ROLES = {
    Token.Scope.READ: User.Role.MEMBER,
    Token.Scope.WRITE: User.Role.MEMBER,
    Token.Scope.MODERATE: User.Role.ADMIN,
}


def security_of(view: APIView) -> list[dict[str, Any]]:
    """Any one of these will do. An empty one means that no token is needed."""
    is_public = _admits(view, None)
    scopes = [
        scope for scope, role in ROLES.items() if _admits(view, Token(owner=User(role=role), scopes=[scope]))
    ]
    return [{}] * is_public + [{"token": [scope.value]} for scope in scopes]


def _admits(view: APIView, token: Token | None) -> bool:
    request = view.request
    request.user, request.auth = (token.owner, token) if token else (AnonymousUser(), None)
    try:
        return all(permission.has_permission(request, view) for permission in view.get_permissions())
    except APIException:
        return False
