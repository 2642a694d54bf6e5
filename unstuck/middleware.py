"""What is done to a request before any view reads it, and to its reply on the way out."""

import re
from collections.abc import Callable
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.core.signals import request_started
from django.dispatch import receiver
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.middleware.gzip import GZipMiddleware
from gunicorn.http.errors import ParseException

from unstuck.web.errors import bad_request, too_large, wrong_method

Handler = Callable[[HttpRequest], HttpResponse]

MEGABYTE = 1024 * 1024
MOST_BYTES_DISCARDED = 128 * MEGABYTE
# ; charset=zlib   ; x*=zlib''a
CODEC_PARAMETER = re.compile(r";\s*(?:charset|[^;,=]*\*)[^;,]*", re.IGNORECASE)


@receiver(request_started)
def read_only_utf8(environ: dict[str, Any], **signal: Any) -> None:
    """Django runs any of Python's codecs that a header names as it makes the request, before middleware."""
    for name in ("CONTENT_TYPE", "HTTP_ACCEPT"):
        if name in environ:
            environ[name] = CODEC_PARAMETER.sub("", environ[name])


class CompressText(GZipMiddleware):
    """Images and archives are compressed already."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return response if isinstance(response, FileResponse) else super().process_response(request, response)


class ReadFilesInMemory(MemoryFileUploadHandler):
    """Pages and the API both read files through this, so one place turns a parser's crash into a 400."""

    def handle_raw_input(self, input_data: Any, meta: Any, *_: Any) -> Any:
        try:
            return MultiPartParser(meta, input_data, [MemoryFileUploadHandler(self.request)]).parse()
        except TypeError as error:  # Python's, for a part with both `name*` and `name*0`
            raise MultiPartParserError("A part's headers cannot be read.") from error


def refuse_oversized_requests(get_response: Handler) -> Handler:
    """One limit for forms, files and JSON. Django's own covers only the first, and answers 400."""

    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.META.get("CONTENT_LENGTH") or "0"
        size = int(declared) if declared.isdecimal() else 0
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        if size <= MOST_BYTES_DISCARDED:
            _discard(request.read)
        return too_large(request)

    return middleware


def read_chunked_bodies(get_response: Handler) -> Handler:
    """Django takes a body that comes with no Content-Length to be empty."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "chunked" not in request.headers.get("Transfer-Encoding", "").lower():
            return get_response(request)
        read = request.META["wsgi.input"].read
        try:
            body = read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
            if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                _discard(read)
                return too_large(request)
        except (OSError, ParseException) as error:
            return bad_request(request, error)
        request.META["CONTENT_LENGTH"] = str(len(body))
        request._stream = BytesIO(body)
        return get_response(request)

    return middleware


def explain_wrong_methods(get_response: Handler) -> Handler:
    """Django's own 405 is an empty page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if isinstance(response, HttpResponseNotAllowed):
            return wrong_method(request, allowed=response["Allow"])
        return response

    return middleware


def _discard(read: Callable[[int], bytes]) -> None:
    """A client that is cut off while sending reports a broken connection, and never shows the reply."""
    for _ in range(MOST_BYTES_DISCARDED // MEGABYTE):
        if not read(MEGABYTE):
            return
