from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from forum.changes import CHANNEL, KINDS, Changes, changes_after, end_of_feed
from unstuck.api.base import Routes, validated
from unstuck.api.paging import Cursor, PageQuery
from unstuck.api.waiting import WaitQuery, wait_for

NOW = "now"


class FeedCursor(Cursor):
    def __init__(self) -> None:
        super().__init__()
        self.help_text = f"From the reply before, or `{NOW}` to skip the past. The default is the beginning."

    def parse(self, text: str) -> Any:
        return text if text == NOW else super().parse(text)


class ChangesQuery(PageQuery, WaitQuery):
    cursor = FeedCursor()
    kind = serializers.ListField(
        child=serializers.ChoiceField(KINDS), default=list, help_text="Only these kinds. It may be repeated."
    )


class ChangeOutput(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="event.pk", help_text="Unique, but not always rising.")
    kind = serializers.ChoiceField(KINDS)
    created_at = serializers.DateTimeField(source="event.created_at")
    question = serializers.IntegerField(source="event.question_id", allow_null=True)
    post = serializers.IntegerField(source="event.post_id", allow_null=True)
    actor = serializers.CharField(allow_null=True, help_text="Null if it was nobody, or you may not know.")
    reason = serializers.CharField(help_text="Empty except for moderators.")
    details = serializers.DictField(help_text="Depends on the kind, such as `into` for a merge.")


class ChangesOutput(serializers.Serializer[Any]):
    results = ChangeOutput(many=True, help_text="Oldest first.")
    cursor = serializers.CharField(help_text="Keep this once you have dealt with the results.")
    next = serializers.SerializerMethodField(help_text="The address with that cursor. The feed has no end.")
    has_more = serializers.BooleanField(help_text="Whether more changes are there already.")

    def get_next(self, changes: Changes) -> str:
        address = self.context["request"].build_absolute_uri()
        return replace_query_param(address, "cursor", str(changes.cursor))


class Feed(APIView):
    @extend_schema(summary="Follow what changes", parameters=[ChangesQuery], responses=ChangesOutput)
    def get(self, request: Request) -> Response:
        query = validated(ChangesQuery(data=request.query_params))
        changes = Changes([], end_of_feed() if query["cursor"] == NOW else query["cursor"] or 0, False)

        def read_on() -> bool:
            nonlocal changes
            changes = changes_after(
                changes.cursor, reader=request.user, kinds=query["kind"], limit=query["limit"]
            )
            return bool(changes.results)

        wait_for(read_on, request=request, channel=CHANNEL, seconds=query["wait"])
        return Response(ChangesOutput(changes, context={"request": request}).data)


routes: Routes = {"changes/": Feed}
