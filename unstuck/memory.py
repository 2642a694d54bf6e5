"""Keeps the servers small: their processes share what is loaded, and give back what is spare."""

import ctypes
import gc
from contextlib import suppress
from threading import Thread

from django.urls import get_resolver

from forum.markup.posts import render_markdown
from triage import engine
from triage.similar.embedding import current_model

# Python looks for cycles after every 700 new objects, which is many times in each page.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def load_before_forking() -> None:
    """None of this starts a thread or opens a connection, which a child could not use."""
    get_resolver().check()  # imports every view
    engine.version()  # reads the catalogue
    current_model()
    release_spare_memory()
    gc.freeze()  # a collection writes to each object that it looks at, and so would copy the shared pages
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def warm_up_after_forking() -> None:
    """The Markdown child cannot be shared, and the first post should not wait for it to start."""
    Thread(target=render_markdown, args=[""], name="warm-up", daemon=True).start()


def release_spare_memory() -> None:
    gc.collect()
    with suppress(AttributeError):  # only glibc has it, and others need no asking
        ctypes.CDLL(None).malloc_trim(0)
