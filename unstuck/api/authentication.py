from typing import TYPE_CHECKING

from django.conf import settings
from django.http import HttpRequest
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from forum.actions.tokens import find_token, note_use
from forum.models import Token, User
from forum.permissions import is_admin, is_moderator, require_standing

if TYPE_CHECKING:
    from rest_framework.views import APIView  # which imports this module


def has_token_to_read(request: HttpRequest) -> bool:
    """For the feeds and images of a private forum, which are outside the API."""
    try:
        token = _token_of(request)
    except AuthenticationFailed:
        return False
    return token is not None and Token.Scope.READ in token.scopes


def _token_of(request: HttpRequest) -> Token | None:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    token = find_token(key.strip())
    if token is None:
        raise AuthenticationFailed("This token is not valid.")
    if token.is_expired:
        raise AuthenticationFailed(f"This token expired on {token.expires_at:%Y-%m-%d}. Make a new one.")
    note_use(token)
    return token


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        token = _token_of(request)
        if token is None and settings.PRIVATE:
            raise AuthenticationFailed("This forum is private, so every request needs a token.")
        if token is None:
            return None
        if Token.Scope.MODERATE not in token.scopes:
            token.owner.role_ceiling = User.Role.MEMBER
        return token.owner, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasScope(BasePermission):
    """Anyone may read what is public. Writing needs a token, and a token does only what its scopes say."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        only_reads = request.method in SAFE_METHODS or getattr(view, "stores_nothing", False)
        if not isinstance(request.auth, Token):
            return only_reads
        scope = Token.Scope.READ if only_reads else Token.Scope.WRITE
        if scope not in request.auth.scopes:
            raise PermissionDenied(f"This token lacks the {scope} scope.")
        if not only_reads:
            require_standing(request.user)
        return True


class CanModerate(BasePermission):
    """For reading as well as writing. A token without the scope has only a member's role."""

    message = "This needs a moderator's token with the moderate scope."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return is_moderator(request.user)


class CanAdminister(BasePermission):
    message = "This needs an admin's token with the moderate scope."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return is_admin(request.user)
