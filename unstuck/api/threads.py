"""Questions and their answers."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forum.access import access_post, access_question
from forum.actions.accepting import accept_answer, unaccept_answer
from forum.actions.posting import ask_question, post_answer
from forum.models import Post, Question
from forum.threads import read_answer, read_thread
from unstuck.api.base import ActionInput, Routes, actor_of, validated
from unstuck.api.editing import ETAG, IF_MATCH, AnswerEditInput, QuestionEditInput, delete, edit, with_etag
from unstuck.api.paging import paged
from unstuck.api.post_serializers import AnswerInput, AnswerOutput, QuestionInput, QuestionOutput
from unstuck.api.question_list import QuestionQuery, QuestionRowOutput, question_page


class Questions(APIView):
    @extend_schema(
        summary="List questions, newest first", parameters=[QuestionQuery], responses=paged(QuestionRowOutput)
    )
    def get(self, request: Request) -> Response:
        return question_page(request)

    @extend_schema(summary="Ask a question", request=QuestionInput, responses={201: QuestionOutput})
    def post(self, request: Request) -> Response:
        question = ask_question(author=actor_of(request), **validated(QuestionInput(data=request.data)))
        return with_etag(question_data(request, question), status.HTTP_201_CREATED)


class QuestionDetail(APIView):
    @extend_schema(summary="Read a thread", parameters=[ETAG], responses=QuestionOutput)
    def get(self, request: Request, question_id: int) -> Response:
        return with_etag(question_data(request, access_question(request.user, question_id)))

    @extend_schema(
        summary="Edit a question",
        parameters=[IF_MATCH, ETAG],
        request=QuestionEditInput,
        responses=QuestionOutput,
    )
    def patch(self, request: Request, question_id: int) -> Response:
        edit(request, access_question(request.user, question_id).opening, QuestionEditInput)
        return self.get(request, question_id)

    @extend_schema(summary="Delete a thread", parameters=[IF_MATCH, ActionInput], responses={204: None})
    def delete(self, request: Request, question_id: int) -> Response:
        return delete(request, access_question(request.user, question_id).opening)


class Answers(APIView):
    @extend_schema(summary="Answer a question", request=AnswerInput, responses={201: AnswerOutput})
    def post(self, request: Request, question_id: int) -> Response:
        question = access_question(request.user, question_id)
        given = validated(AnswerInput(data=request.data))
        answer = post_answer(author=actor_of(request), question=question, body=given["body"])
        return with_etag(answer_data(request, answer.pk), status.HTTP_201_CREATED)


class AnswerDetail(APIView):
    @extend_schema(summary="Read an answer", parameters=[ETAG], responses=AnswerOutput)
    def get(self, request: Request, answer_id: int) -> Response:
        return with_etag(answer_data(request, answer_id))

    @extend_schema(
        summary="Edit an answer", parameters=[IF_MATCH, ETAG], request=AnswerEditInput, responses=AnswerOutput
    )
    def patch(self, request: Request, answer_id: int) -> Response:
        edit(request, _access_answer(request, answer_id), AnswerEditInput)
        return self.get(request, answer_id)

    @extend_schema(summary="Delete an answer", parameters=[IF_MATCH, ActionInput], responses={204: None})
    def delete(self, request: Request, answer_id: int) -> Response:
        return delete(request, _access_answer(request, answer_id))


class Acceptance(APIView):
    @extend_schema(summary="Accept an answer", request=ActionInput, responses=AnswerOutput)
    def post(self, request: Request, answer_id: int) -> Response:
        answer = _access_answer(request, answer_id)
        accept_answer(actor=actor_of(request), answer=answer, **validated(ActionInput(data=request.data)))
        return Response(answer_data(request, answer_id))


class Unacceptance(APIView):
    @extend_schema(summary="Take back an acceptance", request=ActionInput, responses=AnswerOutput)
    def post(self, request: Request, answer_id: int) -> Response:
        answer = _access_answer(request, answer_id)
        unaccept_answer(actor=actor_of(request), answer=answer, **validated(ActionInput(data=request.data)))
        return Response(answer_data(request, answer_id))


def question_data(request: Request, question: Question) -> dict[str, Any]:
    return QuestionOutput(read_thread(request.user, question), context={"request": request}).data


def answer_data(request: Request, answer_id: int) -> dict[str, Any]:
    entry = read_answer(request.user, _access_answer(request, answer_id))
    return AnswerOutput(entry, context={"request": request}).data


def _access_answer(request: Request, answer_id: int) -> Post:
    return access_post(request.user, answer_id, kind=Post.Kind.ANSWER)


routes: Routes = {
    "questions/": Questions,
    "questions/<int:question_id>/": QuestionDetail,
    "questions/<int:question_id>/answers/": Answers,
    "answers/<int:answer_id>/": AnswerDetail,
    "answers/<int:answer_id>/accept/": Acceptance,
    "answers/<int:answer_id>/unaccept/": Unacceptance,
}
