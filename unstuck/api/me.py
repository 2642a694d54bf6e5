"""The account and token behind a request."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.models import Token, User
from forum.permissions import can_post
from unstuck.api.base import ROLES, Routes, actor_of
from unstuck.api.fields import Link


class MeOutput(serializers.Serializer[Any]):
    username = serializers.CharField(source="user.username")
    display_name = serializers.CharField(source="user.display_name")
    url = Link(source="user")
    is_bot = serializers.BooleanField(source="user.is_bot")
    owner = serializers.CharField(
        source="user.owner.username", allow_null=True, help_text="A bot's, unless the operator runs it."
    )
    role = serializers.ChoiceField(list(ROLES), help_text="The one that this token acts with now.")
    can_write = serializers.BooleanField(help_text="False without the scope, and during a suspension.")
    token_name = serializers.CharField(source="token.name")
    scopes = serializers.ListField(source="token.scopes", child=serializers.ChoiceField(Token.Scope.values))
    expires_at = serializers.DateTimeField(source="token.expires_at", allow_null=True)


class Me(APIView):
    permission_classes = [IsAuthenticated]  # whatever its scopes, a token may ask what it is

    @extend_schema(summary="Read who this token is, and what it may do", responses=MeOutput)
    def get(self, request: Request) -> Response:
        user, token = actor_of(request), request.auth
        assert isinstance(token, Token)
        me = {
            "user": user,
            "token": token,
            "role": User.Role(user.acting_role).name.lower(),
            "can_write": Token.Scope.WRITE in token.scopes and can_post(user),
        }
        return Response(MeOutput(me, context={"request": request}).data)


routes: Routes = {"me/": Me}
