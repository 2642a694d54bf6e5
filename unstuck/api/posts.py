"""Comments, votes and revisions. Each view serves several kinds of post, by the id that its route names."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_post, access_question
from forum.actions.posting import post_comment
from forum.actions.voting import cast_vote
from forum.models import Post
from forum.scores import score_of
from forum.threads import Entry
from unstuck.api.base import ActionInput, Routes, actor_of, validated
from unstuck.api.editing import ETAG, IF_MATCH, CommentEditInput, delete, edit, with_etag
from unstuck.api.fields import Byline, IsBot
from unstuck.api.paging import PageQuery, newest_first, page_reply, paged
from unstuck.api.post_serializers import CommentInput, CommentOutput


class VoteInput(serializers.Serializer[Any]):
    value = serializers.IntegerField(min_value=-1, max_value=1, help_text="1, -1, or 0 to take it back.")


class VoteOutput(serializers.Serializer[Any]):
    score = serializers.IntegerField()
    vote = serializers.IntegerField()


class RevisionOutput(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    editor = Byline()
    editor_is_bot = IsBot(source="editor")
    created_at = serializers.DateTimeField()
    summary = serializers.CharField()
    title = serializers.CharField(help_text="Empty unless the post is a question.")
    body = serializers.CharField()
    tags_added = serializers.ListField(child=serializers.CharField())
    tags_removed = serializers.ListField(child=serializers.CharField())


class Comments(APIView):
    @extend_schema(summary="Comment on a post", request=CommentInput, responses={201: CommentOutput})
    def post(self, request: Request, **ids: int) -> Response:
        parent = _access(request, **ids)
        given = validated(CommentInput(data=request.data))
        return _comment(request, post_comment(author=actor_of(request), parent=parent, **given), created=True)


class CommentDetail(APIView):
    @extend_schema(summary="Read a comment", parameters=[ETAG], responses=CommentOutput)
    def get(self, request: Request, comment_id: int) -> Response:
        return _comment(request, _access(request, comment_id=comment_id))

    @extend_schema(
        summary="Edit a comment",
        parameters=[IF_MATCH, ETAG],
        request=CommentEditInput,
        responses=CommentOutput,
    )
    def patch(self, request: Request, comment_id: int) -> Response:
        edit(request, _access(request, comment_id=comment_id), CommentEditInput)
        return self.get(request, comment_id)

    @extend_schema(summary="Delete a comment", parameters=[IF_MATCH, ActionInput], responses={204: None})
    def delete(self, request: Request, comment_id: int) -> Response:
        return delete(request, _access(request, comment_id=comment_id))


class Voting(APIView):
    @extend_schema(summary="Vote on a post, or take a vote back", request=VoteInput, responses=VoteOutput)
    def post(self, request: Request, **ids: int) -> Response:
        post = _access(request, **ids)
        value = validated(VoteInput(data=request.data))["value"]
        post = cast_vote(voter=actor_of(request), post=post, value=value)
        return Response(VoteOutput({"score": score_of(post), "vote": value}).data)


class Revisions(APIView):
    @extend_schema(
        summary="List a post's revisions, newest first",
        parameters=[PageQuery],
        responses=paged(RevisionOutput),
    )
    def get(self, request: Request, **ids: int) -> Response:
        revisions = _access(request, **ids).revisions.select_related("editor")
        query = validated(PageQuery(data=request.query_params))
        return page_reply(request, RevisionOutput, newest_first(revisions, query))


def _access(request: Request, **ids: int) -> Post:
    [(name, pk)] = ids.items()
    kind = Post.Kind(name.removesuffix("_id"))
    if kind == Post.Kind.QUESTION:
        return access_question(request.user, pk).opening
    return access_post(request.user, pk, kind=kind)


def _comment(request: Request, comment: Post, *, created: bool = False) -> Response:
    data = CommentOutput(Entry(comment, comment.score), context={"request": request}).data
    return with_etag(data, status.HTTP_201_CREATED if created else status.HTTP_200_OK)


routes: Routes = {
    "questions/<int:question_id>/comments/": Comments,
    "answers/<int:answer_id>/comments/": Comments,
    "comments/<int:comment_id>/": CommentDetail,
    "questions/<int:question_id>/vote/": Voting,
    "answers/<int:answer_id>/vote/": Voting,
    "questions/<int:question_id>/revisions/": Revisions,
    "answers/<int:answer_id>/revisions/": Revisions,
    "comments/<int:comment_id>/revisions/": Revisions,
}
