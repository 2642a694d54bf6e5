"""Counts over the whole forum. A small forum's are made on the spot, and a large one's are kept ready."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import TypeVar

from django.core.cache import cache

from forum.models import Question

Counts = TypeVar("Counts")

LARGE = 2000  # questions
KEPT_SECONDS = 15 * 60  # outlasts the pause between two renewals

_is_renewing = ContextVar("is_renewing", default=False)


def kept(name: str, count: Callable[[], Counts]) -> Counts:
    """`count` gives built-in types, which any release can read back, and none of a post's text."""
    if not is_large():
        return count()
    key = f"kept:{sha256(name.encode()).hexdigest()}"
    counts: Counts | None = None if _is_renewing.get() else cache.get(key)
    if counts is None:
        counts = count()
        cache.set(key, counts, KEPT_SECONDS)
    return counts


def is_large() -> bool:
    return Question.objects.order_by("pk").values_list("pk")[LARGE:].exists()


@contextmanager
def renewing() -> Iterator[None]:
    """Whatever is asked for meanwhile is counted again."""
    token = _is_renewing.set(True)
    try:
        yield
    finally:
        _is_renewing.reset(token)
