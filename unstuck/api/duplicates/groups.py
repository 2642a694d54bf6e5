"""Threads with one error and one cause."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from triage.duplicates.groups import read_groups, read_members
from unstuck.api.base import ModeratorView, Routes, validated
from unstuck.api.duplicates.queue import ThreadSummaryOutput
from unstuck.api.fields import Id
from unstuck.api.paging import Page, PageOutput, PageQuery, page_reply, paged


class GroupThreadsQuery(PageQuery):
    cause = serializers.CharField(allow_blank=True, default="", help_text="The group's.")
    into = Id(default=None, help_text="The id of the question that stays. By default, the best to keep.")


class GroupOutput(serializers.Serializer[Any]):
    fingerprint = serializers.CharField()
    cause = serializers.CharField(help_text="Empty where triage is sure of none.")
    cause_title = serializers.CharField()
    error_line = serializers.CharField()
    threads = serializers.IntegerField(source="size")


class GroupThreadsOutput(PageOutput):
    group = GroupOutput()
    into = ThreadSummaryOutput(source="target")
    rejected = serializers.IntegerField(help_text="How many are left out, as no duplicates of `into`.")
    results = ThreadSummaryOutput(many=True)


class Groups(ModeratorView):
    @extend_schema(
        summary="List groups of threads with one error and cause",
        parameters=[PageQuery],
        responses=paged(GroupOutput),
    )
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        found = read_groups(start=query["cursor"] or 0, size=query["limit"])
        return page_reply(request, GroupOutput, Page(found.groups, found.next_start))


class GroupThreads(ModeratorView):
    @extend_schema(
        summary="List a group's threads", parameters=[GroupThreadsQuery], responses=GroupThreadsOutput
    )
    def get(self, request: Request, fingerprint: str) -> Response:
        query = validated(GroupThreadsQuery(data=request.query_params))
        members = read_members(
            fingerprint,
            query["cause"],
            target_id=query["into"],
            start=query["cursor"] or 0,
            size=query["limit"],
        )
        if members is None:
            raise Http404("There is no such group, or nothing is left to decide in it.")
        page = vars(members) | {"results": members.candidates, "cursor": members.next_start}
        return Response(GroupThreadsOutput(page, context={"request": request}).data)


routes: Routes = {
    "duplicates/groups/": Groups,
    "duplicates/groups/<slug:fingerprint>/": GroupThreads,
}
