"""What editing a question, an answer and a comment share. A post's `ETag` is its revision."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers, status
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response

from forum import limits
from forum.actions.editing import EditConflict, delete_post, edit_post
from forum.models import Post
from forum.tags import clean_tags
from unstuck.api.base import actor_of, reason_to_delete, validated
from unstuck.api.fields import Text

ENTITY_TAG = re.compile(r'(?:W/)?"([^"]*)"')  # "3", or W/"3" once the reply has been compressed
NO_REVISION = 0
IF_MATCH = OpenApiParameter(
    "If-Match",
    location=OpenApiParameter.HEADER,
    description='The `ETag` that you read, such as `"3"`. If the post has been edited since, you get 412.',
)
ETAG = OpenApiParameter(
    "ETag", location=OpenApiParameter.HEADER, response=[200], description="The post's `revision`, in quotes."
)


class Stale(APIException):
    status_code = status.HTTP_412_PRECONDITION_FAILED


class AnswerEditInput(serializers.Serializer[Any]):
    """What is left out stays as it is."""

    body = Text(max_length=limits.BODY, required=False)
    summary = Text(
        max_length=limits.EDIT_SUMMARY, required=False, allow_blank=True, help_text="What changed."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        editable = sorted(self.fields.keys() - {"summary"})
        if attrs.keys().isdisjoint(editable):
            raise ParseError(f"There is nothing to change. Give {' or '.join(editable)}.")
        return attrs


class CommentEditInput(AnswerEditInput):
    body = Text(max_length=limits.COMMENT, required=False)


class QuestionEditInput(AnswerEditInput):
    """What is left out stays as it is."""

    title = Text(max_length=limits.TITLE, required=False)
    tags = serializers.ListField(child=Text(), required=False, help_text="All of them, in place of the old.")

    def validate_tags(self, names: list[str]) -> list[str]:
        return clean_tags(names)


def edit(request: Request, post: Post, input_class: type[AnswerEditInput]) -> None:
    changes = validated(input_class(data=request.data))
    with _precondition(request, post) as revision:
        edit_post(editor=actor_of(request), post=post, based_on=revision, **changes)


def delete(request: Request, post: Post) -> Response:
    reason = reason_to_delete(request)
    with _precondition(request, post) as revision:
        delete_post(actor=actor_of(request), post=post, based_on=revision, reason=reason)
    return Response(status=status.HTTP_204_NO_CONTENT)


def with_etag(data: dict[str, Any], code: int = status.HTTP_200_OK) -> Response:
    # Votes and replies change the object and not its revision, so no cache may go by this tag.
    return Response(data, code, headers={"ETag": f'"{data["revision"]}"', "Cache-Control": "no-store"})


@contextmanager
def _precondition(request: Request, post: Post) -> Iterator[int | None]:
    """Yields the revision that the action must find under its lock, if any."""
    try:
        yield _expected_revision(request.headers.get("If-Match", "*"), post)
    except EditConflict as conflict:
        raise Stale(f"This {post.kind} is now at revision {conflict.revision}. Read it again.") from None


def _expected_revision(header: str, post: Post) -> int | None:
    if header.strip() == "*":
        return None
    tags = ENTITY_TAG.findall(header)
    if not tags:
        raise ParseError('If-Match takes the ETag that you read, with its quotes, such as "3".')
    return post.revision if str(post.revision) in tags else NO_REVISION
