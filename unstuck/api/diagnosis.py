"""What members do with a thread's diagnosis: judge its causes, correct it, and ask for it again."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_question
from triage.corrections import choose_error, correct_fact, undo_corrections
from triage.records import Tally, tallies_on
from triage.requests import retry_analysis
from triage.verdicts import VERDICTS, confirm_fix, judge_cause
from unstuck.api.base import Routes, actor_of, validated
from unstuck.api.fields import Text
from unstuck.api.paging import PageQuery, in_order, page_reply, paged
from unstuck.api.post_serializers import AnswerOutput
from unstuck.api.threads import answer_data

VERDICT_NAMES = {is_right: name for name, is_right in VERDICTS.items()}


class VerdictInput(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(list(VERDICTS), help_text="`none` takes yours back.")


class TallyOutput(serializers.Serializer[Any]):
    cause = serializers.CharField()
    right = serializers.IntegerField()
    wrong = serializers.IntegerField()
    verdict = serializers.ChoiceField(list(VERDICTS), help_text="Your own.")


class FactInput(serializers.Serializer[Any]):
    name = Text(help_text="A package, or one of python, os, cuda, cudnn, rocm, driver and gpu.")
    values = serializers.ListField(
        child=Text(), help_text="In place of the post's. An empty list removes the fact."
    )


class ErrorChoiceInput(serializers.Serializer[Any]):
    position = serializers.IntegerField(min_value=0, help_text="An index into the report's `errors`.")
    generation = serializers.IntegerField(min_value=0, help_text="That of the report which you read.")


class QueuedOutput(serializers.Serializer[Any]):
    triage = serializers.URLField(help_text="Where to wait for the report.")


class Verdicts(APIView):
    @extend_schema(
        summary="List the verdicts on a thread's causes", parameters=[PageQuery], responses=paged(TallyOutput)
    )
    def get(self, request: Request, question_id: int) -> Response:
        tallies = tallies_on(access_question(request.user, question_id), request.user)
        query = validated(PageQuery(data=request.query_params))
        rows = [_described(cause_id, tallies[cause_id]) for cause_id in sorted(tallies)]
        return page_reply(request, TallyOutput, in_order(rows, query))


class Judging(APIView):
    @extend_schema(summary="Say whether a cause is right", request=VerdictInput, responses=TallyOutput)
    def post(self, request: Request, question_id: int, cause_id: str) -> Response:
        question = access_question(request.user, question_id)
        is_right = VERDICTS[validated(VerdictInput(data=request.data))["verdict"]]
        judge_cause(voter=actor_of(request), question=question, cause_id=cause_id, is_right=is_right)
        tally = tallies_on(question, request.user)[cause_id]
        return Response(TallyOutput(_described(cause_id, tally)).data)


class Fixed(APIView):
    @extend_schema(summary="Post a cause's fix as the accepted answer", request=None, responses=AnswerOutput)
    def post(self, request: Request, question_id: int, cause_id: str) -> Response:
        question = access_question(request.user, question_id)
        answer = confirm_fix(asker=actor_of(request), question=question, cause_id=cause_id)
        return Response(answer_data(request, answer.pk))


class Facts(APIView):
    @extend_schema(
        summary="Correct a fact of the environment", request=FactInput, responses={202: QueuedOutput}
    )
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        correct_fact(actor=actor_of(request), question=question, **validated(FactInput(data=request.data)))
        return _queued(request)


class ErrorChoice(APIView):
    @extend_schema(
        summary="Choose the error that a question is about",
        request=ErrorChoiceInput,
        responses={202: QueuedOutput},
    )
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        given = validated(ErrorChoiceInput(data=request.data))
        choose_error(actor=actor_of(request), question=question, **given)
        return _queued(request)


class CorrectionsUndo(APIView):
    @extend_schema(summary="Undo a question's corrections", request=None, responses={202: QueuedOutput})
    def post(self, request: Request, question_id: int) -> Response:
        undo_corrections(actor=actor_of(request), question=access_question(request.user, question_id))
        return _queued(request)


class Retry(APIView):
    @extend_schema(summary="Try a failed triage again", request=None, responses={202: QueuedOutput})
    def post(self, request: Request, question_id: int) -> Response:
        retry_analysis(actor=actor_of(request), question=access_question(request.user, question_id))
        return _queued(request)


def _described(cause_id: str, tally: Tally) -> dict[str, Any]:
    return asdict(tally) | {"cause": cause_id, "verdict": VERDICT_NAMES[tally.mine]}


def _queued(request: Request) -> Response:
    """For the routes beneath a question's `triage/`."""
    triage = request.build_absolute_uri(f"{request.path.rpartition('/triage/')[0]}/triage/")
    return Response(QueuedOutput({"triage": triage}).data, status.HTTP_202_ACCEPTED)


routes: Routes = {
    "questions/<int:question_id>/verdicts/": Verdicts,
    "questions/<int:question_id>/causes/<slug:cause_id>/judge/": Judging,
    "questions/<int:question_id>/causes/<slug:cause_id>/fixed/": Fixed,
    "questions/<int:question_id>/triage/facts/": Facts,
    "questions/<int:question_id>/triage/error/": ErrorChoice,
    "questions/<int:question_id>/triage/undo/": CorrectionsUndo,
    "questions/<int:question_id>/triage/retry/": Retry,
}
