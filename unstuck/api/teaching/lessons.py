"""Teaching new causes from accepted answers."""

from dataclasses import replace
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from forum.access import access_post
from forum.models import Post
from triage.causes import FAMILIES
from triage.models import TaughtCause
from triage.teaching import actions
from triage.teaching.drafting import draft_lesson
from triage.teaching.matching import access_taught, threads_matching
from unstuck.api.base import ActionInput, ModeratorView, Routes, actor_of, validated
from unstuck.api.fields import Text
from unstuck.api.paging import PageQuery, newest_first, page_reply, paged

MATCHES_LISTED = 100


class LessonInput(ActionInput):
    title = Text(required=False, max_length=actions.LONGEST_TITLE)
    family = serializers.ChoiceField(FAMILIES, required=False)
    explanation = Text(required=False, allow_blank=True, max_length=actions.LONGEST_TEXT)
    fix = Text(required=False, max_length=actions.LONGEST_TEXT)
    needs_error = serializers.BooleanField(required=False)
    phrase = Text(required=False, allow_blank=True, max_length=actions.LONGEST_PHRASE)


class LessonOutput(serializers.Serializer[Any]):
    title = serializers.CharField()
    family = serializers.ChoiceField(FAMILIES)
    explanation = serializers.CharField()
    fix = serializers.CharField()
    needs_error = serializers.BooleanField()
    phrase = serializers.CharField()


class LessonPreviewOutput(serializers.Serializer[Any]):
    cause = LessonOutput()
    threads = serializers.IntegerField(help_text="How many it would match.")
    questions = serializers.ListField(child=serializers.IntegerField(), help_text="The newest of them.")


class TaughtCauseOutput(LessonOutput):
    id = serializers.CharField(source="cause_id")
    answer = serializers.IntegerField(source="answer_id")
    question = serializers.IntegerField(source="answer.question_id")
    teacher = serializers.CharField(source="teacher.username")
    created_at = serializers.DateTimeField()
    retired = serializers.BooleanField(source="is_retired")
    paused = serializers.BooleanField(source="is_paused")


class Teaching(ModeratorView):
    @extend_schema(
        summary="Teach an accepted answer", request=LessonInput, responses={201: TaughtCauseOutput}
    )
    def post(self, request: Request, answer_id: int) -> Response:
        """What is left out is drafted from the answer."""
        answer = access_post(request.user, answer_id, kind=Post.Kind.ANSWER)
        lesson, reason = _lesson(request, draft_lesson(actions.unsaved_cause(answer)))
        cause = actions.teach_cause(actor=actor_of(request), answer=answer, lesson=lesson, reason=reason)
        return Response(TaughtCauseOutput(cause).data, status.HTTP_201_CREATED)


class TeachingPreview(ModeratorView):
    stores_nothing = True

    @extend_schema(
        summary="See what teaching would match", request=LessonInput, responses=LessonPreviewOutput
    )
    def post(self, request: Request, answer_id: int) -> Response:
        cause = actions.unsaved_cause(access_post(request.user, answer_id, kind=Post.Kind.ANSWER))
        lesson, _ = _lesson(request, draft_lesson(cause))
        actions.apply_lesson(cause, lesson)
        threads = threads_matching(cause).order_by("-pk")
        newest = threads.values_list("pk", flat=True)[:MATCHES_LISTED]
        preview = {"cause": cause, "threads": threads.count(), "questions": newest}
        return Response(LessonPreviewOutput(preview).data)


class TaughtCauses(ModeratorView):
    @extend_schema(summary="List taught causes", parameters=[PageQuery], responses=paged(TaughtCauseOutput))
    def get(self, request: Request) -> Response:
        query = validated(PageQuery(data=request.query_params))
        causes = TaughtCause.objects.select_related("teacher", "answer")
        return page_reply(request, TaughtCauseOutput, newest_first(causes, query))


class TaughtCauseDetail(ModeratorView):
    @extend_schema(summary="Read a taught cause", responses=TaughtCauseOutput)
    def get(self, request: Request, cause_id: str) -> Response:
        return Response(TaughtCauseOutput(access_taught(request.user, cause_id)).data)

    @extend_schema(summary="Edit a taught cause", request=LessonInput, responses=TaughtCauseOutput)
    def patch(self, request: Request, cause_id: str) -> Response:
        """What is left out stays as it is."""
        cause = access_taught(request.user, cause_id)
        changes = validated(LessonInput(data=request.data))
        cause = actions.amend_cause(actor=actor_of(request), cause=cause, **changes)
        return Response(TaughtCauseOutput(cause).data)


class Retirement(ModeratorView):
    @extend_schema(summary="Retire a taught cause", request=ActionInput, responses=TaughtCauseOutput)
    def post(self, request: Request, cause_id: str) -> Response:
        return _retire(request, cause_id, retired=True)


class Revival(ModeratorView):
    @extend_schema(summary="Bring a retired cause back", request=ActionInput, responses=TaughtCauseOutput)
    def post(self, request: Request, cause_id: str) -> Response:
        return _retire(request, cause_id, retired=False)


def _lesson(request: Request, start: actions.Lesson) -> tuple[actions.Lesson, str]:
    given = validated(LessonInput(data=request.data))
    reason = given.pop("reason")
    return replace(start, **given), reason


def _retire(request: Request, cause_id: str, *, retired: bool) -> Response:
    cause = access_taught(request.user, cause_id)
    given = validated(ActionInput(data=request.data))
    cause = actions.retire_cause(actor=actor_of(request), cause=cause, retired=retired, **given)
    return Response(TaughtCauseOutput(cause).data)


routes: Routes = {
    "answers/<int:answer_id>/teach/": Teaching,
    "answers/<int:answer_id>/teach/preview/": TeachingPreview,
    "taught-causes/": TaughtCauses,
    "taught-causes/<slug:cause_id>/": TaughtCauseDetail,
    "taught-causes/<slug:cause_id>/retire/": Retirement,
    "taught-causes/<slug:cause_id>/revive/": Revival,
}
