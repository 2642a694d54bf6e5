"""Notices parts of one forum that run with different secret keys.

Each database connection is named after its key, so nothing is stored that a change of key would outdate.
"""

import logging
from functools import cache
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.utils.crypto import salted_hmac

logger = logging.getLogger(__name__)

PREFIX = "unstuck, key "
PROBLEM = (
    "Parts of this forum run with different secret keys, so people are signed out at random, links in mail "
    "and second factors fail, and a repeated API request is carried out twice."
)
REMEDY = "Give every web server and worker the same UNSTUCK_SECRET_KEY."
OTHERS = """
SELECT FROM pg_stat_activity
WHERE datname = current_database() AND starts_with(application_name, %s) AND application_name <> %s
"""


def others_are_in_use(connection: BaseDatabaseWrapper) -> bool:
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return bool(connection.connection.execute(OTHERS, [PREFIX, _name()]).rowcount)


@receiver(connection_created)
def introduce(*, connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    with connection.wrap_database_errors:
        connection.connection.execute("SELECT set_config('application_name', %s, false)", [_name()])
    if others_are_in_use(connection):
        _complain()


def _name() -> str:
    return PREFIX + salted_hmac("connection name", "", algorithm="sha256").hexdigest()[:8]


@cache  # once in a process
def _complain() -> None:
    logger.error("%s %s", PROBLEM, REMEDY)
