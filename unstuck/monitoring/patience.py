"""Asking what may be frozen. No setting bounds the wait for a server that has stopped in mid-reply."""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import TypeVar

from django.conf import settings
from django.db import connections

Answer = TypeVar("Answer")


def begin(question: Callable[[], Answer]) -> Future[Answer]:
    """Runs it in a thread that can be abandoned, which an executor's cannot: Python joins those at exit."""
    future: Future[Answer] = Future()

    def ask() -> None:
        try:
            future.set_result(_leaving_no_connection(question))
        except Exception as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=[ask], daemon=True).start()
    return future


def _leaving_no_connection(question: Callable[[], Answer]) -> Answer:
    try:
        return question()
    finally:
        if settings.configured:  # the doctor also asks before that
            connections.close_all()
