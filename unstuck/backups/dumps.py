"""The database as SQL: out through pg_dump, and in through psql."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copyfileobj
from typing import IO, Any

from django.db import connection
from psycopg.conninfo import make_conninfo

from unstuck.home import SetupError

# Whoever restores becomes the owner, on a server that may have other roles and tablespaces.
PORTABLE = ["--no-owner", "--no-privileges", "--no-tablespaces", "--no-comments", "--no-security-labels"]
PORTABLE += ["--no-publications", "--no-subscriptions", "--encoding=UTF8"]
# Extensions stay, since it may have taken a superuser to create them.
EMPTY_THE_DATABASE = b"""
DO $$
DECLARE statement text;
BEGIN
    FOR statement IN
        SELECT format('DROP %s IF EXISTS %s CASCADE', object.type, object.identity)
        FROM pg_depend AS placed, pg_identify_object(classid, objid, 0) AS object
        WHERE refclassid = 'pg_namespace'::regclass AND refobjid = current_schema()::regnamespace
            AND object.type IN ('table', 'view', 'materialized view', 'function', 'type', 'collation')
            AND (classid, objid) NOT IN (SELECT classid, objid FROM pg_depend WHERE deptype = 'e')
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
"""
UNKNOWN_BEFORE_17 = b"\nSET transaction_timeout = 0;"
HEADER_BYTES = 4096


@contextmanager
def dump(clients: Path, *, snapshot: str) -> Iterator[IO[bytes]]:
    with _client(clients / "pg_dump", f"--snapshot={snapshot}", *PORTABLE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        yield process.stdout


def load(clients: Path, sql: IO[bytes], *, server: int) -> None:
    """Replaces everything in one transaction.

    psql's --single-transaction would commit whatever had arrived when this process died, so it is not used.
    """
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    psql = _client(clients / "psql", *options, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    with psql as process, suppress(BrokenPipeError):  # psql has stopped at an error, and says which
        assert process.stdin
        with process.stdin as commands:
            commands.write(b"BEGIN; SET client_min_messages = error;" + EMPTY_THE_DATABASE)
            header = sql.read(HEADER_BYTES)
            commands.write(header.replace(UNKNOWN_BEFORE_17, b"") if server < 17 else header)
            copyfileobj(sql, commands)
            commands.write(b"\nANALYZE;\nCOMMIT;\n")


@contextmanager
def _client(program: Path, *options: str, **streams: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Passwords stay out of the command line, which every account on the machine can read."""
    database = connection.settings_dict
    given = {name.lower(): database[name] for name in ("HOST", "PORT", "USER")} | database["OPTIONS"]
    public = {name: value for name, value in given.items() if value != "" and name != "sslpassword"}
    command = [
        str(program),
        "--no-password",
        f"--dbname={make_conninfo(dbname=database['NAME'], **public)}",
        *options,
    ]
    environment = os.environ | ({"PGPASSWORD": database["PASSWORD"]} if database["PASSWORD"] else {})
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        with subprocess.Popen(command, stderr=errors, env=environment, **streams) as process:
            yield process
        if process.returncode:
            errors.seek(0)
            lines = [line for line in errors if not line.startswith("WARNING")]
            reason = " ".join("".join(lines).split())[:400] or f"it ended with status {process.returncode}"
            raise SetupError(f"{program.name} failed: {reason.rstrip('.')}.")
