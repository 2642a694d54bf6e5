"""Checks of PostgreSQL, Redis and the mail server."""

import os
import re
import socket
from smtplib import SMTPAuthenticationError

from django.conf import settings
from django.core import mail
from django.db import OperationalError, connection
from kombu import exceptions as kombu
from packaging.version import Version
from redis import RedisError

from unstuck.backups import state
from unstuck.backups.upgrading import has_pending_migrations
from unstuck.home import Home
from unstuck.monitoring.doctor.findings import Findings, error, ok, reason, skipped, warning
from unstuck.monitoring.doctor.loading import has_started
from unstuck.monitoring.readiness import ping_redis
from unstuck.stack import postgres

OLDEST_PGVECTOR = Version("0.7")
CROWDED = 0.9
PREPARE = "Start `unstuck up` again, or run `unstuck prepare`."


def check_database(home: Home) -> Findings:
    is_private = not os.environ.get("DATABASE_URL")
    if is_private and not (has_started(home) and home.postgres.exists()):
        yield skipped("`unstuck up` runs a private one. For a PostgreSQL of your own, set DATABASE_URL.")
    elif is_private and not _private_database_listens(home):
        yield error(f"The forum's PostgreSQL is not running. {_last_complaint(home)}", "Run `unstuck up`.")
    else:
        try:
            connection.ensure_connection()
        except OperationalError as problem:
            advice = "Check DATABASE_URL, and that the server runs and lets this machine in."
            if is_private:
                advice = f"See {home.logs / 'postgres.log'}, and restart `unstuck up` if it stays so."
            yield error(f"PostgreSQL cannot be used: {reason(problem)}.", advice)
        else:
            yield from _inspect_database()


def check_migrations() -> Findings:
    if unknown := state.unknown_migrations(state.applied_migrations()):
        advice = "Install that release again, or restore the backup from before the upgrade."
        yield error(f"A newer release has migrated the database ({unknown[-1]}).", advice)
    elif has_pending_migrations():
        yield error("The database lacks migrations of this release.", PREPARE)
    else:
        yield ok("All are applied.")


def check_redis(home: Home) -> Findings:
    is_private = not os.environ.get("REDIS_URL")
    is_stopped = not (os.environ.get("DATABASE_URL") or _private_database_listens(home))
    if is_private and (is_stopped or not has_started(home)):
        yield skipped("`unstuck up` runs a private one. For a Redis of your own, set REDIS_URL.")
        return
    try:
        ping_redis()
    except (kombu.OperationalError, RedisError) as problem:
        advice = "Check REDIS_URL, and that the server runs. No post is lost meanwhile."
        if is_private:
            advice = (
                f"See {home.logs / 'redis.log'}, and start `unstuck up` again. No post is lost meanwhile."
            )
        yield error(f"Redis does not answer, so triage and mail wait: {reason(problem)}.", advice)
    else:
        yield ok("It answers.")


def check_mail() -> Findings:
    """Connects and signs in, and sends nothing."""
    if not os.environ.get("UNSTUCK_EMAIL_URL"):
        stranded = "the codes that new members need" if settings.VERIFY_EMAIL else "reset links"
        yield warning(f"With no mail server, mail and {stranded} go to the log.", "Set UNSTUCK_EMAIL_URL.")
        return
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with mail.get_connection():
            pass
    except SMTPAuthenticationError:
        yield error(f"{server} refuses the user or password.", "Change them in UNSTUCK_EMAIL_URL.")
    except OSError as problem:
        advice = "Check UNSTUCK_EMAIL_URL. Port 587 usually takes smtp+tls://, and 465 smtp+ssl://."
        yield error(f"The mail server at {server} cannot be used: {reason(problem)}.", advice)
    else:
        yield ok(f"{server} answers.")


def _inspect_database() -> Findings:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_is_in_recovery(), current_setting('max_connections')::int,"
            " (SELECT sum(numbackends) FROM pg_stat_database),"
            " (SELECT default_version FROM pg_available_extensions WHERE name = 'vector'),"
            " (SELECT extversion FROM pg_extension WHERE extname = 'vector')"
        )
        is_standby, most, in_use, available, installed = cursor.fetchone()
    if is_standby:
        yield error("This PostgreSQL is a standby, and takes no writes.", "Name the primary in DATABASE_URL.")
    if in_use >= CROWDED * most:
        advice = "Raise max_connections, or run fewer web and worker processes."
        yield warning(f"{in_use} of PostgreSQL's {most} connections are in use.", advice)
    if available is None or Version(available) < OLDEST_PGVECTOR:
        advice = f"Install pgvector {OLDEST_PGVECTOR} or newer on the database's machine."
        yield error(f"This PostgreSQL has {f'pgvector {available}' if available else 'no pgvector'}.", advice)
    elif installed is None:
        advice = "Run `unstuck prepare`. It may need `CREATE EXTENSION vector` from a superuser first."
        yield error("pgvector is not turned on in this database.", advice)
    elif Version(installed) < OLDEST_PGVECTOR:
        yield error(f"This database uses pgvector {installed}.", "Run `ALTER EXTENSION vector UPDATE` in it.")
    else:
        yield ok(f"PostgreSQL {state.server_major()} answers, with pgvector {installed}.")


def _private_database_listens(home: Home) -> bool:
    """A frozen one still does."""
    with socket.socket(socket.AF_UNIX) as client:
        client.setblocking(False)
        try:
            client.connect(str(home.postgres_sockets / f".s.PGSQL.{postgres.PORT}"))
        except OSError as problem:
            return not isinstance(problem, FileNotFoundError | ConnectionRefusedError)
    return True


def _last_complaint(home: Home) -> str:
    """Why its last start failed, if it did."""
    log = home.logs / "postgres.log"
    text = log.read_text(errors="replace") if log.exists() else ""
    since_serving = text.rpartition("ready to accept connections")[2]
    complaints = re.findall(
        r"(?:FATAL|PANIC): ++(?!terminating connection|the database system is)(.+)", since_serving
    )
    return f"Its log ends with: {complaints[-1]}" if complaints else ""
