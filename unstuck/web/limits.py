"""How often the dear pages may be asked for. Members each have a count of their own."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from forum.pace import HOUR
from forum.throttling import Rate, throttle
from unstuck.callers import caller_of

View = Callable[..., HttpResponseBase]

DIAGNOSES = Rate("diagnoses", 60)
DRAFTS = Rate("drafts", 60)
FILES = Rate("files", 60)
SEARCHES = Rate("searches", 60, timedelta(seconds=30), "in 30 seconds")
FEEDS = Rate("feeds and sitemaps", 120)
SIGN_UPS = Rate("sign-ups", 120, HOUR, "an hour")
DOWNLOADS = Rate("downloads", 10, HOUR, "an hour")
# The editor asks after a pause of 0.3 seconds, so room comes back faster than any typist can use it.
PREVIEWS = Rate("previews", 60, timedelta(seconds=15), "in 15 seconds")
SUGGESTIONS = Rate("suggestions", 60, timedelta(seconds=15), "in 15 seconds")


def limited(rate: Rate, *, when: Callable[[HttpRequest], bool] | None = None) -> Callable[[View], View]:
    """A refusal is the 429 page, which hands back the text that was sent."""

    def decorate(view: View) -> View:
        @wraps(view)
        def counted(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if when is None or when(request):
                throttle(caller_of(request), rate)
            return view(request, **arguments)

        return counted

    return decorate
