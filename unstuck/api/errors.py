"""Every failure of the API has one shape: {"error": {"code", "message", "fields"}}."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response
from rest_framework.settings import api_settings

from forum.pace import TooFast
from pastes.secrets import make_storable

CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    406: "not_acceptable",
    409: "conflict",
    410: "gone",
    412: "precondition_failed",
    413: "too_large",
    414: "too_large",
    415: "unsupported_media_type",
    422: "key_reused",
    429: "throttled",
    431: "too_large",
    500: "server_error",
    503: "unavailable",
}


def error_body(status: int, message: str, fields: Mapping[str, list[str]] | None = None) -> dict[str, Any]:
    code = CODES.get(status) or CODES[status // 100 * 100]
    return {"error": {"code": code, "message": make_storable(message), "fields": fields or {}}}


def handle_exception(exception: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # its settings import this module

    request = context["request"]  # which may have asked for Markdown
    request.accepted_renderer, request.accepted_media_type = JSONRenderer(), JSONRenderer.media_type
    if isinstance(exception, ValidationError):
        by_field = hasattr(exception, "error_dict")
        exception = exceptions.ValidationError(exception.message_dict if by_field else exception.messages)
    if isinstance(exception, TooFast):
        return Response(error_body(429, str(exception)), 429, headers={"Retry-After": str(exception.seconds)})
    response = exception_handler(exception, context)
    if response is None:
        return None
    if advice := _advice(exception, context["view"]):
        response.data = error_body(response.status_code, advice)
    elif isinstance(response.data, list):
        response.data = error_body(response.status_code, " ".join(_messages(response.data)))
    elif isinstance(exception, exceptions.ValidationError):
        fields = {name: list(_messages(problems)) for name, problems in response.data.items()}
        of_the_whole = fields.pop(api_settings.NON_FIELD_ERRORS_KEY, [])
        of_fields = [f"{name}: {' '.join(messages)}" for name, messages in fields.items()]
        response.data = error_body(response.status_code, " ".join(of_the_whole + of_fields), fields)
    else:
        response.data = error_body(response.status_code, response.data["detail"])
    return response


def _advice(exception: Exception, view: Any) -> str:
    """For the first mistakes that people make with curl, where DRF does not say what to send instead."""
    if isinstance(exception, exceptions.NotAuthenticated):
        return "This needs a token. Send it in the header `Authorization: Bearer TOKEN`."
    if isinstance(exception, exceptions.UnsupportedMediaType):
        taken = " or ".join(parser.media_type for parser in view.get_parsers())
        return f"Send the body with `Content-Type: {taken}`."
    if isinstance(exception, exceptions.MethodNotAllowed):
        return f"This route's methods are: {', '.join(view.allowed_methods)}."
    return ""


def _messages(problems: Any) -> Iterator[str]:
    if isinstance(problems, str):
        yield make_storable(problems)  # it may quote the input
        return
    for problem in problems.values() if isinstance(problems, dict) else problems:
        yield from _messages(problem)
