"""Headers that tell a browser what a page may do, and a cache what it may keep."""

from collections.abc import Sequence

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from unstuck.middleware import Handler

DEVICES = ("camera", "display-capture", "geolocation", "microphone", "midi", "payment", "serial", "usb")
DEFAULTS = {
    "Cache-Control": "private, no-cache",  # any page may show who is signed in, or a post hidden since
    "Permissions-Policy": ", ".join(f"{device}=()" for device in DEVICES),
    "Referrer-Policy": "same-origin",  # a thread's address holds its title
    "X-Content-Type-Options": "nosniff",
}


def set_policy_headers(get_response: Handler) -> Handler:
    usual = signing_in = _content_policy(form_targets=[])
    if getattr(
        settings, "SIGN_IN_ORIGINS", None
    ):  # a browser judges each redirect, and a provider may hand on to another
        signing_in = _content_policy(form_targets=["https:", *settings.SIGN_IN_ORIGINS])

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for name, value in DEFAULTS.items():
            response.headers.setdefault(name, value)
        if not settings.DEBUG:  # Django's debug pages use inline styles and scripts
            response["Content-Security-Policy"] = (
                signing_in if request.path.startswith("/accounts/") else usual
            )
        return response

    return middleware


def _content_policy(*, form_targets: Sequence[str]) -> str:
    sources = {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": [
            "'self'",
            "data:",
            *(f"https://{host}" for host in settings.IMAGE_HOSTS),
        ],  # data: is a QR code
        "connect-src": ["'self'"],
        "form-action": ["'self'", *form_targets],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
    return "; ".join(" ".join([directive, *allowed]) for directive, allowed in sources.items())
