from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_post, access_question
from forum.actions.accepting import accept_answer
from forum.actions.posting import ask_question, post_answer
from forum.models import Post, Question
from forum.threads import Entry, read_thread
from unstuck.api.base import Routes, actor_of, validated
from unstuck.api.serializers import (
    ActionInput,
    AnswerInput,
    AnswerOutput,
    QuestionInput,
    QuestionOutput,
)


class Questions(APIView):
    @extend_schema(summary="Ask a question", request=QuestionInput, responses={201: QuestionOutput})
    def post(self, request: Request) -> Response:
        question = ask_question(author=actor_of(request), **validated(QuestionInput(data=request.data)))
        return Response(question_data(request, question), status.HTTP_201_CREATED)


class QuestionDetail(APIView):
    @extend_schema(summary="Read a thread", responses=QuestionOutput)
    def get(self, request: Request, question_id: int) -> Response:
        return Response(question_data(request, access_question(request.user, question_id)))


class Answers(APIView):
    @extend_schema(summary="Answer a question", request=AnswerInput, responses={201: AnswerOutput})
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        given = validated(AnswerInput(data=request.data))
        answer = post_answer(author=actor_of(request), question=question, body=given["body"])
        return Response(_answer(request, answer, accepted=False), status.HTTP_201_CREATED)


class Acceptance(APIView):
    @extend_schema(summary="Accept an answer", request=ActionInput, responses=AnswerOutput)
    def post(self, request: Request, answer_id: int) -> Response:
        answer = access_post(request.user, answer_id, kind=Post.Kind.ANSWER)
        accept_answer(actor=actor_of(request), answer=answer, **validated(ActionInput(data=request.data)))
        answer.refresh_from_db()
        return Response(_answer(request, answer, accepted=True))


def question_data(request: Request, question: Question) -> dict[str, Any]:
    return QuestionOutput(read_thread(request.user, question), context={"request": request}).data


def _answer(request: Request, answer: Post, *, accepted: bool) -> dict[str, Any]:
    entry = Entry(answer, answer.score, accepted=accepted)
    return AnswerOutput(entry, context={"request": request}).data


routes: Routes = {
    "questions/": Questions,
    "questions/<int:question_id>/": QuestionDetail,
    "questions/<int:question_id>/answers/": Answers,
    "answers/<int:answer_id>/accept/": Acceptance,
}
