"""Headers that tell a browser what a page may do."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from unstuck.middleware import Handler

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' http: https:; "
    "base-uri 'none'; object-src 'none'; frame-ancestors 'none'"
)


def set_policy_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not settings.DEBUG:  # Django's debug pages use inline styles and scripts
            response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware
