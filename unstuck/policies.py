"""Headers that tell a browser what a page may do, and a cache what it may keep."""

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
    headers = dict(DEFAULTS)
    if not settings.DEBUG:  # Django's debug pages use inline styles and scripts
        headers["Content-Security-Policy"] = _content_policy()

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for name, value in headers.items():
            response.headers.setdefault(name, value)
        return response

    return middleware


def _content_policy() -> str:
    image_hosts = [f"https://{host}" for host in settings.IMAGE_HOSTS]
    sources = {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'", "data:", *image_hosts],  # data: is the second factor's QR code
        "connect-src": ["'self'"],
        "form-action": ["'self'"],  # binds redirects too, so a page of ours leads on to a sign-in provider
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
    return "; ".join(" ".join([directive, *allowed]) for directive, allowed in sources.items())
