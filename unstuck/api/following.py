"""Following threads and tags."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from forum.access import access_question
from forum.actions.following import follow, unfollow
from forum.inbox.follows import followed_tags, followed_threads, is_following
from forum.models import Question, Tag
from forum.synonyms import access_tag
from unstuck.api.base import OwnView, Routes, actor_of, validated
from unstuck.api.fields import Link
from unstuck.api.paging import PageQuery, newest_first, page_reply, paged


class FollowingOutput(serializers.Serializer[Any]):
    following = serializers.BooleanField()


class FollowedThreadOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    url = Link(source="*")
    title = serializers.CharField()
    solved = serializers.BooleanField()


class FollowedTagOutput(serializers.Serializer[Any]):
    name = serializers.CharField()
    url = Link(source="*")


class Following(OwnView):
    """The same three methods serve a thread and a tag."""

    @extend_schema(summary="See whether you follow it", responses=FollowingOutput)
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
        return access_tag(self.kwargs["tag_name"])


class FollowedThreads(OwnView):
    @extend_schema(
        summary="List the threads that you follow",
        parameters=[PageQuery],
        responses=paged(FollowedThreadOutput),
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        return page_reply(
            request, FollowedThreadOutput, newest_first(followed_threads(actor_of(request)), query)
        )


class FollowedTags(OwnView):
    @extend_schema(
        summary="List the tags that you follow", parameters=[PageQuery], responses=paged(FollowedTagOutput)
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, FollowedTagOutput, newest_first(followed_tags(actor_of(request)), query))


routes: Routes = {
    "questions/<int:question_id>/follow/": Following,
    "tags/<str:tag_name>/follow/": Following,
    "following/questions/": FollowedThreads,
    "following/tags/": FollowedTags,
}
