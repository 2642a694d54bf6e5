from typing import Any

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
    AnswerInput,
    AnswerOutput,
    QuestionInput,
    QuestionOutput,
)


class Questions(APIView):
    def post(self, request: Request) -> Response:
        question = ask_question(author=actor_of(request), **validated(QuestionInput(data=request.data)))
        return Response(_question(request, question), status.HTTP_201_CREATED)


class QuestionDetail(APIView):
    def get(self, request: Request, question_id: int) -> Response:
        return Response(_question(request, access_question(request.user, question_id)))


class Answers(APIView):
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        given = validated(AnswerInput(data=request.data))
        answer = post_answer(author=actor_of(request), question=question, body=given["body"])
        return Response(_answer(request, answer, accepted=False), status.HTTP_201_CREATED)


class Acceptance(APIView):
    def post(self, request: Request, answer_id: int) -> Response:
        answer = access_post(request.user, answer_id, kind=Post.Kind.ANSWER)
        accept_answer(actor=actor_of(request), answer=answer)
        return Response(_answer(request, answer, accepted=True))


def _question(request: Request, question: Question) -> dict[str, Any]:
    return QuestionOutput(read_thread(request.user, question), context={"request": request}).data


def _answer(request: Request, answer: Post, *, accepted: bool) -> dict[str, Any]:
    entry = Entry(answer, comments=[], vote=0, accepted=accepted)
    return AnswerOutput(entry, context={"request": request}).data


routes: Routes = {
    "questions/": Questions,
    "questions/<int:question_id>/": QuestionDetail,
    "questions/<int:question_id>/answers/": Answers,
    "answers/<int:answer_id>/accept/": Acceptance,
}
