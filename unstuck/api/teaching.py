"""Correcting a thread's causes, and teaching new ones."""

from dataclasses import replace
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_post, access_question, listed_questions
from forum.models import Post
from triage.causes import FAMILIES
from triage.choices import search_choices
from triage.corrections import rule_on_causes
from triage.models import Correction, TaughtCause
from triage.teaching import actions
from triage.teaching.drafting import draft_lesson
from triage.teaching.matching import access_taught, questions_matching
from unstuck.api.base import ModeratorView, NewestFirst, Routes, actor_of, validated
from unstuck.api.serializers import ActionInput, Text

MATCHES_LISTED = 100


class RulingOutput(serializers.Serializer[Any]):
    cause = serializers.CharField()
    dropped = serializers.ListField(child=serializers.CharField())
    hidden = serializers.BooleanField(source="is_hidden")


class RulingInput(ActionInput):
    """What is left out stays as it is."""

    cause = Text(required=False, allow_blank=True, help_text="The right cause's id, or empty for none")
    dropped = serializers.ListField(child=Text(), required=False, help_text="The ids of all the wrong ones")
    hidden = serializers.BooleanField(required=False)


class LessonInput(ActionInput):
    """What is left out stays as it is, or for a new cause is drafted from the answer."""

    title = Text(required=False, max_length=actions.LONGEST_TITLE)
    family = serializers.ChoiceField(FAMILIES, required=False)
    explanation = Text(required=False, allow_blank=True, max_length=actions.LONGEST_TEXT)
    fix = Text(required=False, max_length=actions.LONGEST_TEXT)
    needs_error = serializers.BooleanField(required=False)
    phrase = Text(required=False, allow_blank=True, max_length=actions.LONGEST_PHRASE)


class LessonOutput(serializers.Serializer[Any]):
    title = serializers.CharField()
    family = serializers.CharField()
    explanation = serializers.CharField()
    fix = serializers.CharField()
    needs_error = serializers.BooleanField()
    phrase = serializers.CharField()


class LessonPreviewOutput(serializers.Serializer[Any]):
    cause = LessonOutput()
    matches = serializers.IntegerField()
    newest = serializers.ListField(child=serializers.IntegerField(), help_text="Ids of matching threads")


class TaughtCauseOutput(LessonOutput):
    id = serializers.CharField(source="cause_id")
    answer = serializers.IntegerField(source="answer_id")
    question = serializers.IntegerField(source="answer.question_id")
    teacher = serializers.CharField(source="teacher.username")
    created_at = serializers.DateTimeField()
    retired = serializers.BooleanField(source="is_retired")
    paused = serializers.BooleanField(source="is_paused")


class ChoiceFilter(serializers.Serializer[Any]):
    q = Text(allow_blank=True, default="", help_text="Words of a title, family or id")


class ChoiceOutput(serializers.Serializer[Any]):
    id = serializers.CharField()
    family = serializers.CharField()
    title = serializers.CharField()
    taught = serializers.BooleanField(source="is_taught")


class Causes(APIView):
    @extend_schema(
        summary="List the known causes", parameters=[ChoiceFilter], responses=ChoiceOutput(many=True)
    )
    def get(self, request: Request) -> Response:
        words = validated(ChoiceFilter(data=request.query_params))["q"]
        return Response(ChoiceOutput(search_choices(words), many=True).data)


class Ruling(ModeratorView):
    @extend_schema(summary="Read what moderators did to a thread's causes", responses=RulingOutput)
    def get(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        return Response(
            RulingOutput(Correction.objects.filter(question=question).first() or Correction()).data
        )

    @extend_schema(summary="Correct or hide a thread's causes", request=RulingInput, responses=RulingOutput)
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        given = validated(RulingInput(data=request.data))
        return Response(
            RulingOutput(rule_on_causes(actor=actor_of(request), question=question, **given)).data
        )


class Teaching(ModeratorView):
    @extend_schema(
        summary="Teach an accepted answer", request=LessonInput, responses={201: TaughtCauseOutput}
    )
    def post(self, request: Request, answer_id: int) -> Response:
        answer = access_post(request.user, answer_id, kind=Post.Kind.ANSWER)
        lesson, reason = _lesson(request, draft_lesson(actions.unsaved_cause(answer)))
        cause = actions.teach_cause(actor=actor_of(request), answer=answer, lesson=lesson, reason=reason)
        return Response(TaughtCauseOutput(cause).data, status.HTTP_201_CREATED)


class TeachingPreview(ModeratorView):
    @extend_schema(
        summary="See what teaching would match", request=LessonInput, responses=LessonPreviewOutput
    )
    def post(self, request: Request, answer_id: int) -> Response:
        cause = actions.unsaved_cause(access_post(request.user, answer_id, kind=Post.Kind.ANSWER))
        lesson, _ = _lesson(request, draft_lesson(cause))
        actions.apply_lesson(cause, lesson)
        threads = listed_questions().filter(pk__in=questions_matching(cause)).order_by("-pk")
        newest = threads.values_list("pk", flat=True)[:MATCHES_LISTED]
        return Response(
            LessonPreviewOutput({"cause": cause, "matches": threads.count(), "newest": newest}).data
        )


class TaughtCauses(ModeratorView, GenericAPIView[TaughtCause]):
    pagination_class = NewestFirst

    @extend_schema(
        operation_id="taught_causes_list",
        summary="List taught causes",
        responses=TaughtCauseOutput(many=True),
    )
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(TaughtCause.objects.select_related("teacher", "answer"))
        return self.get_paginated_response(TaughtCauseOutput(page, many=True).data)


class TaughtCauseDetail(ModeratorView):
    @extend_schema(summary="Read a taught cause", responses=TaughtCauseOutput)
    def get(self, request: Request, cause_id: str) -> Response:
        return Response(TaughtCauseOutput(access_taught(request.user, cause_id)).data)

    @extend_schema(summary="Edit a taught cause", request=LessonInput, responses=TaughtCauseOutput)
    def patch(self, request: Request, cause_id: str) -> Response:
        cause = access_taught(request.user, cause_id)
        lesson, reason = _lesson(request, actions.Lesson.of(cause))
        cause = actions.edit_cause(actor=actor_of(request), cause=cause, lesson=lesson, reason=reason)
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
    "causes/": Causes,
    "questions/<int:question_id>/diagnosis/": Ruling,
    "answers/<int:answer_id>/teach/": Teaching,
    "answers/<int:answer_id>/teach/preview/": TeachingPreview,
    "taught-causes/": TaughtCauses,
    "taught-causes/<slug:cause_id>/": TaughtCauseDetail,
    "taught-causes/<slug:cause_id>/retire/": Retirement,
    "taught-causes/<slug:cause_id>/revive/": Revival,
}
