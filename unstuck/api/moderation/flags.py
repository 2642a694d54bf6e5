from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum import limits
from forum.access import access_post
from forum.actions.flagging import flag_post, resolve_flags
from forum.flags import flagged_posts
from forum.models import Flag
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Text
from unstuck.api.moderation.posts import PostStateOutput
from unstuck.api.paging import PageQuery, newest_first, page_reply, paged


class FlagInput(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Flag.Kind.choices)
    note = Text(max_length=limits.REASON, allow_blank=True, default="", help_text="Needed for `other`.")


class FlagOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="pk")
    kind = serializers.ChoiceField(Flag.Kind.choices)
    note = serializers.CharField()
    flagger = serializers.CharField(source="flagger.username")
    created_at = serializers.DateTimeField()


class FlaggedPostOutput(PostStateOutput):
    body = serializers.CharField()
    flags = FlagOutput(many=True)


class ResolutionInput(ActionInput):
    outcome = serializers.ChoiceField(Flag.Outcome.choices)


class ResolutionOutput(serializers.Serializer[Any]):
    resolved = serializers.IntegerField()


class Flags(APIView):
    @extend_schema(summary="Flag a post", request=FlagInput, responses={201: FlagOutput})
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        flag = flag_post(flagger=actor_of(request), post=post, **validated(FlagInput(data=request.data)))
        return Response(FlagOutput(flag).data, status.HTTP_201_CREATED)


class Queue(ModeratorView):
    @extend_schema(
        summary="List the posts whose flags are waiting",
        parameters=[PageQuery],
        responses=paged(FlaggedPostOutput),
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, FlaggedPostOutput, newest_first(flagged_posts(), query))


class Resolution(ModeratorView):
    @extend_schema(
        summary="Uphold or dismiss a post's flags", request=ResolutionInput, responses=ResolutionOutput
    )
    def post(self, request: Request, post_id: int) -> Response:
        post = access_post(request.user, post_id)
        count = resolve_flags(
            actor=actor_of(request), post=post, **validated(ResolutionInput(data=request.data))
        )
        return Response(ResolutionOutput({"resolved": count}).data)


routes: Routes = {
    "flags/": Queue,
    "posts/<int:post_id>/flags/": Flags,
    "posts/<int:post_id>/flags/resolve/": Resolution,
}
