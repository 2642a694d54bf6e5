"""Behind a proxy that does not say that it serves HTTPS, the redirect to HTTPS would never end."""

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from unstuck.middleware import Handler
from unstuck.web.errors import failure

# A browser sends this back only over HTTPS, so on a request that looks plain it proves the proxy wrong.
REDIRECTED = "redirected"
ADVICE = "Its admin must have the proxy send the header `X-Forwarded-Proto: https` with every HTTPS request."


def explain_redirect_loops(get_response: Handler) -> Handler:
    """Goes just outside Django's SecurityMiddleware, which redirects."""
    if not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.is_secure():
            return get_response(request)
        proxy_is_silent = "X-Forwarded-For" in request.headers and "X-Forwarded-Proto" not in request.headers
        if proxy_is_silent or REDIRECTED in request.COOKIES:
            return failure(request, 400, "The forum cannot tell that this is HTTPS", ADVICE)
        response = get_response(request)
        response.content = f"This forum is served over HTTPS. Are you sent here in a loop? {ADVICE}\n"
        response["Content-Type"] = "text/plain; charset=utf-8"
        response.set_cookie(REDIRECTED, "1", max_age=10, secure=True, httponly=True, samesite="Lax")
        return response

    return middleware
