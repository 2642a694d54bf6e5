"""Loads Django's settings, which may be wrong, without making what a first start would make."""

import logging
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

import unstuck
from unstuck import counts, secret_keys
from unstuck.home import Home, SetupError
from unstuck.monitoring.doctor.findings import Findings, error, ok, reason, warning

SEE_SETTINGS = "Change the variable. docs/settings.md lists them all."
STAND_IN_KEY = secrets.token_urlsafe(50)
LIKENESS = 0.88  # a letter or two amiss, given that all share a prefix


def has_started(home: Home) -> bool:
    return all(map(os.path.isdir, (home.logs, home.run)))


@contextmanager
def left_untouched(home: Home) -> Iterator[None]:
    """Importing the settings makes a home and a secret key where there are none, so they get stand-ins."""
    if not (os.environ.get("UNSTUCK_SECRET_KEY") or os.access(home.secret_key_file, os.R_OK)):
        os.environ["UNSTUCK_SECRET_KEY"] = STAND_IN_KEY
    if has_started(home):
        yield
        return
    with TemporaryDirectory() as stand_in:
        os.environ["UNSTUCK_HOME"] = stand_in
        yield


def check_settings() -> Findings:
    yield from check_spelling()
    try:
        _load()
    except SetupError as problem:
        yield error(str(problem), SEE_SETTINGS)
    except Exception as problem:
        advice = "`unstuck check --traceback` shows where."
        yield error(f"The settings do not load: {reason(problem)}.", advice)
    else:
        yield ok("They load.")


def check_spelling() -> Findings:
    """The names are read from the source, so that there is no second list of them to keep up."""
    source = "".join(file.read_text("utf-8") for file in Path(unstuck.__file__).parent.rglob("*.py"))
    known = set(re.findall(r"\bUNSTUCK_[A-Z_]+", source))
    families = tuple(f"{name}_" for name in known)  # UNSTUCK_OIDC_URL is put together from UNSTUCK_OIDC
    for name in sorted(os.environ.keys() - known):
        close = get_close_matches(name.upper(), known, n=1, cutoff=LIKENESS)
        if close and not name.startswith(families):
            yield warning(f"{name} is set, and nothing reads it.", f"Did you mean {close[0]}?")


def _load() -> None:
    counts.web_processes()  # these two are read by commands, and not by the settings
    counts.worker_processes()
    os.environ["DJANGO_SETTINGS_MODULE"] = "unstuck.settings"
    logging.disable()
    settings.LOGGING_CONFIG = None  # which would create the log
    connection_created.disconnect(secret_keys.introduce)  # or the forum would complain of the doctor's key
    connection_created.connect(_forbid_writing)
    django.setup()


def _forbid_writing(*, connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SET default_transaction_read_only = on; SET lock_timeout = '2s'")
