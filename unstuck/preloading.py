"""What a server loads before it forks. Its processes share that memory, and no first request waits for it."""

import ctypes
import gc
from contextlib import suppress
from pathlib import Path
from threading import Thread

from django.apps import apps
from django.template import engines
from django.template.loader import get_template
from django.urls import get_resolver
from pygments.lexers.python import PythonLexer

from forum.markup.posts import render_markdown
from triage import engine
from triage.isolation import start_engine
from triage.similar.embedding import current_model

# Python would look for cycles after every 700 new objects, which is many times in each page.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def load_templates() -> None:
    for folder in map(Path, engines["django"].dirs):
        for file in folder.rglob("*.html"):
            get_template(file.relative_to(folder).as_posix())


def load_before_forking() -> None:
    """None of this starts a thread or opens a connection, which a child could not use."""
    routes = get_resolver()
    routes.check()  # imports every view
    routes.reverse("home")  # compiles every route
    for model in apps.get_models():
        model._meta.get_fields()
    engine.version()  # reads the catalogue
    current_model()
    PythonLexer()  # compiles its patterns

    gc.collect()
    with suppress(AttributeError):  # only glibc has it
        ctypes.CDLL(None).malloc_trim(0)  # reading the model leaves as much again on the heap
    gc.freeze()  # a collection writes to each object that it looks at, and so would copy the shared pages
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def warm_up_after_forking() -> None:
    """The children cannot be shared, and the first paste should not wait for them to start."""
    start_engine()
    Thread(target=render_markdown, args=[""], name="warm-up", daemon=True).start()
