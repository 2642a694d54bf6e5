"""Following threads and tags."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_question
from forum.actions.following import follow, unfollow
from forum.inbox.follows import followed_tags, followed_threads, is_following
from forum.models import Question, Tag
from forum.synonyms import access_tag
from unstuck.api.authentication import HasScope
from unstuck.api.base import NewestFirst, Routes, actor_of


class OwnView(APIView):
    """About the token's owner, so reading needs a token too."""

    permission_classes = [IsAuthenticated, HasScope]


class FollowingOutput(serializers.Serializer[Any]):
    following = serializers.BooleanField()


class FollowedOutput(serializers.Serializer[Any]):
    url = serializers.SerializerMethodField()

    def get_url(self, subject: Question | Tag) -> str:
        return str(self.context["request"].build_absolute_uri(subject.get_absolute_url()))


class FollowedThreadOutput(FollowedOutput):
    id = serializers.IntegerField()
    title = serializers.CharField()
    solved = serializers.BooleanField()


class FollowedTagOutput(FollowedOutput):
    name = serializers.CharField()


class Following(OwnView):
    """The same three methods serve a thread and a tag."""

    @extend_schema(summary="Whether you follow it", responses=FollowingOutput)
    def get(self, request: Request, **address: Any) -> Response:
        following = is_following(actor_of(request), self._subject())
        return Response(FollowingOutput({"following": following}).data)

    @extend_schema(summary="Follow it", request=None, responses=FollowingOutput)
    def post(self, request: Request, **address: Any) -> Response:
        follow(user=actor_of(request), subject=self._subject())
        return self.get(request)

    @extend_schema(summary="Stop following it", responses={200: FollowingOutput})
    def delete(self, request: Request, **address: Any) -> Response:
        unfollow(user=actor_of(request), subject=self._subject())
        return self.get(request)

    def _subject(self) -> Question | Tag:
        if "question_id" in self.kwargs:
            return access_question(self.request.user, self.kwargs["question_id"])
        return access_tag(self.kwargs["name"])


@extend_schema_view(get=extend_schema(summary="The threads that you follow"))
class FollowedThreads(OwnView, ListAPIView[Question]):
    serializer_class = FollowedThreadOutput
    pagination_class = NewestFirst

    def get_queryset(self) -> QuerySet[Question]:
        return followed_threads(actor_of(self.request))


@extend_schema_view(get=extend_schema(summary="The tags that you follow"))
class FollowedTags(OwnView, ListAPIView[Tag]):
    serializer_class = FollowedTagOutput
    pagination_class = NewestFirst

    def get_queryset(self) -> QuerySet[Tag]:
        return followed_tags(actor_of(self.request))


routes: Routes = {
    "questions/<int:question_id>/follow/": Following,
    "tags/<str:name>/follow/": Following,
    "following/questions/": FollowedThreads,
    "following/tags/": FollowedTags,
}
