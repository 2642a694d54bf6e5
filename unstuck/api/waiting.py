"""`?wait=SECONDS`. A waiting request holds a thread, so the web server has some to spare for them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from math import ceil
from typing import Any

from django.conf import settings
from rest_framework import serializers
from rest_framework.request import Request

from forum.pace import TooFast
from forum.waking import sleep_until

LONGEST_WAIT = 30  # within the minute that proxies commonly allow
PAUSE_WHEN_FULL = timedelta(seconds=2)

_waiters: list[int | None] = []  # their accounts, in this process
_lock = threading.Lock()


class WaitQuery(serializers.Serializer[Any]):
    wait = serializers.IntegerField(
        min_value=0,
        default=0,
        help_text=f"Seconds to hold the reply until there is news. More than {LONGEST_WAIT} counts as that.",
    )


def wait_for(is_ready: Callable[[], bool], *, request: Request, channel: str, seconds: int) -> None:
    """Calls `is_ready` at least once. Only a request that has to sleep takes a place."""
    if not is_ready() and seconds:
        with _place(request.user.principal_id if request.user.is_authenticated else None):
            sleep_until(is_ready, channel=channel, seconds=min(seconds, LONGEST_WAIT))


@contextmanager
def _place(account: int | None) -> Iterator[None]:
    """A person and their bots may take half of the places, and so may all callers without a token."""
    with _lock:
        if len(_waiters) >= settings.WAITERS or _waiters.count(account) >= ceil(settings.WAITERS / 2):
            raise TooFast("Too many requests are waiting already.", PAUSE_WHEN_FULL)
        _waiters.append(account)
    try:
        yield
    finally:
        with _lock:
            _waiters.remove(account)
