"""The private PostgreSQL. It listens only on a socket in a folder that nobody else can enter."""

import shutil
import signal
import subprocess
from contextlib import suppress
from functools import partial

import psutil
import psycopg

from unstuck.home import Home, SetupError
from unstuck.stack import programs
from unstuck.stack.accounts import Account, server_account
from unstuck.stack.supervisor import Service, Supervisor, is_alive

NAME = "unstuck"  # of the role and of the database
PORT = 5432  # only names the socket


def start(home: Home, supervisor: Supervisor) -> None:
    account = server_account(home)
    account.make_private_folder(home.postgres_sockets)
    if not home.postgres.exists():
        _create_cluster(home, account)
    _require_same_major(home)
    settings = {
        "listen_addresses": "",
        "port": PORT,
        "unix_socket_directories": f'"{home.postgres_sockets}"',
        "shared_buffers": "64MB",  # the system caches the files too, and gives that memory up when asked
        "log_checkpoints": "off",
        # A failed statement and its details quote users' text and secrets.
        "log_min_error_statement": "panic",
        "log_error_verbosity": "terse",
    }
    options = [f"--{name}={value}" for name, value in settings.items()]
    supervisor.start(
        Service(
            "PostgreSQL",
            [home.programs / "bin/postgres", "-D", home.postgres, *options],
            is_ready=partial(is_ready, home),
            before_start=partial(_clear_stale_locks, home),
            stop_signal=signal.SIGINT,  # does not wait for clients to leave
            is_server=True,
            log=home.logs / "postgres.log",
            process_options={"cwd": "/", **account.process_options()},
        )
    )
    with _connect(home) as connection:
        if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [NAME]).rowcount:
            connection.execute(f"CREATE DATABASE {NAME}")


def _create_cluster(home: Home, account: Account) -> None:
    """Build it aside and rename it, so that an interrupted first start leaves no half-made cluster."""
    draft = home.postgres.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    account.make_private_folder(draft)
    options = [f"--username={NAME}", "--auth=trust", "--encoding=UTF8", "--locale=C"]
    options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]  # the same order on every system
    initdb = subprocess.run(
        [home.programs / "bin/initdb", *options, draft],
        capture_output=True,
        text=True,
        cwd="/",
        check=False,
        **account.process_options(),
    )
    if initdb.returncode:
        raise SetupError(f"Could not create the database: {' '.join(initdb.stderr.split())}")
    draft.rename(home.postgres)


def _require_same_major(home: Home) -> None:
    """Only the operator's own programs can differ."""
    needed, found = programs.major_for(home), programs.major_of(home.programs / "bin/postgres")
    if found and found != needed:
        raise SetupError(
            f"{home.postgres} needs PostgreSQL {needed}, but {home.programs} holds {found}. To change the "
            "major, run `unstuck backup` with the old programs, then `unstuck restore` into an empty home."
        )


def _clear_stale_locks(home: Home) -> None:
    """PostgreSQL believes its lock file whenever the id in it exists, even as a zombie or another program."""
    lock = home.postgres / "postmaster.pid"
    with suppress(FileNotFoundError, ValueError, psutil.Error):
        owner = psutil.Process(int(lock.read_text().partition("\n")[0]))
        if is_alive(owner) and owner.name() == "postgres":
            return
    lock.unlink(missing_ok=True)
    (home.postgres_sockets / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)


def _connect(home: Home) -> psycopg.Connection:
    host = str(home.postgres_sockets)
    return psycopg.connect(host=host, port=PORT, user=NAME, dbname="postgres", autocommit=True)


def is_ready(home: Home) -> bool:
    try:
        _connect(home).close()
    except psycopg.OperationalError:
        return False
    return True
