"""The `Idempotency-Key` header: a POST that is sent again is answered again, and not carried out again."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from forum.receipts import KeyReused, ReplyErased, once
from unstuck.api.base import actor_of

KEY = re.compile("[ -~]{1,255}")


class Reused(APIException):
    status_code = 422
    default_detail = "This Idempotency-Key came before with another request. Use a new key for each request."


class Erased(APIException):
    status_code = 410
    default_detail = "This request was carried out before, but its reply held text that has been erased."


def idempotent(post: Callable[..., Response]) -> Callable[..., Response]:
    """Wraps a view's `post`, so that a replay passes the same authentication, permissions and limits.

    The view fails by raising, as all do, which undoes its writes and frees the key.
    """

    @wraps(post)
    def post_once(view: APIView, request: Request, **arguments: Any) -> Response:
        key = request.headers.get("Idempotency-Key")
        if key is None:
            return post(view, request, **arguments)
        if not KEY.fullmatch(key):
            raise ParseError("An Idempotency-Key is 1 to 255 printable ASCII characters, such as a UUID.")
        try:
            reply, is_replay = once(
                owner=actor_of(request),
                key=key,
                request=_describe(request),
                act=lambda: _as_json(post(view, request, **arguments), arguments),
            )
        except KeyReused:
            raise Reused from None
        except ReplyErased:
            raise Erased from None
        marker = {"Idempotent-Replayed": "true"} if is_replay else {}
        return Response(reply["data"], int(reply["status"]), headers=reply["headers"] | marker)

    return post_once


def _describe(request: Request) -> str:
    """By what it says, since a retry may order its fields otherwise, or draw a new multipart boundary."""
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    parts = [request.path.rstrip("/"), dict(request.query_params.lists()), data]
    return json.dumps(parts, sort_keys=True, default=_file_digest)


def _file_digest(file: UploadedFile) -> str:
    digest = hashlib.sha256(file.read()).hexdigest()
    file.seek(0)
    return digest


def _as_json(response: Response, arguments: dict[str, Any]) -> dict[str, Any]:
    """A purge finds a reply by its numbers, so the route's ids are kept with it, and the status is text."""
    headers = {name: value for name, value in response.items() if name != "Content-Type"}
    data = json.loads(json.dumps(response.data, cls=JSONEncoder))
    return {"status": str(response.status_code), "headers": headers, "data": data, "about": arguments}
