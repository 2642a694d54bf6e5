"""Backups, restores and upgrades on the operator's PostgreSQL, as a role that is no superuser."""

import secrets
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from tests.backups.comparing import contents, private_database, uploads
from tests.forums import UNSTUCK, Forum
from tests.releases.driving import succeed
from tests.sandbox import CHECKOUT, new_folder
from unstuck.home import Home
from unstuck.stack import postgres
from unstuck.stack.supervisor import supervise

pytestmark = pytest.mark.slow

PASSWORD = "it's a hidden word"
FILL = """
from forum.actions.uploading import add_upload
from forum.models import User
from tests import images
add_upload(uploader=User.objects.create_user("first"), content=images.saved(images.screenshot((900, 900))))
"""


def refusal(forum, *arguments, command=UNSTUCK, **environment):
    done = subprocess.run(
        [*command, *arguments], capture_output=True, text=True, env=forum.environment | environment
    )
    assert done.returncode == 1
    [line] = done.stderr.removeprefix("Backing up before migrating\n").splitlines()
    return line


def with_little_room(kilobytes):
    """A limit on a file's size fails a write as a full disk does. It would cut .pyc files short."""
    return ["bash", "-c", f'ulimit -f {kilobytes}; PYTHONDONTWRITEBYTECODE=1 exec "$@"', "-", *UNSTUCK]


def execute(address, statement):
    with psycopg.connect(address, autocommit=True) as database:
        database.execute(statement)


@pytest.fixture(scope="module")
def new_forum(installed_programs):
    servers = Home(new_folder())

    def new_forum(template="template1"):
        name = f"forum_{secrets.token_hex(4)}"
        execute(server, f"CREATE DATABASE {name} OWNER tenant TEMPLATE {template}")
        address = make_conninfo(server, dbname=name, user="tenant", password=PASSWORD)
        forum = Forum(DATABASE_URL=address, PYTHONPATH=str(CHECKOUT))
        forum.name, forum.database = name, address
        return forum

    with supervise(servers) as supervisor:
        postgres.start(servers, supervisor)
        server = private_database(servers)
        execute(server, "CREATE ROLE tenant LOGIN")
        execute(make_conninfo(server, dbname="template1"), "CREATE EXTENSION vector")
        yield new_forum


@pytest.fixture(scope="module")
def original(new_forum):
    forum = new_forum()
    succeed(forum, "prepare")
    succeed(forum, "shell", "-c", FILL)
    assert not forum.home.backups.exists()  # the first migrations had nothing to lose
    forum.backup = forum.folder / "original.zip"
    succeed(forum, "backup", forum.backup)
    return forum


@pytest.fixture
def forum(new_forum, original):
    """Like the original, but for its key and its one upload."""
    forum = new_forum(template=original.name)
    execute(forum.database, "UPDATE forum_upload SET name = 'other.png'")
    forum.home.uploads.mkdir(parents=True)
    (forum.home.uploads / "other.png").write_bytes(b"another image")
    forum.home.secret_key()
    return forum


@pytest.fixture
def outdated(forum):
    execute(forum.database, "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    return forum


def everything(forum):
    return contents(forum.database) | {"uploads": uploads(forum.home), "key": forum.home.secret_key()}


def test_a_forum_is_replaced_only_when_asked_and_can_be_brought_back(forum, original):
    before = everything(forum)
    assert "Add --replace" in refusal(forum, "restore", original.backup)
    assert everything(forum) == before

    said = succeed(forum, "restore", "--replace", original.backup).stdout
    [saved] = forum.home.backups.iterdir()
    assert str(saved) in said
    assert everything(forum) == everything(original)

    succeed(forum, "restore", "--replace", saved)
    assert everything(forum) == before


def test_anothers_tables_count_as_data(new_forum, original):
    forum = new_forum()
    execute(forum.database, "CREATE TABLE ledger AS SELECT 1")

    assert "Add --replace" in refusal(forum, "restore", original.backup)


def test_a_restore_is_refused_while_anyone_is_connected(forum, original):
    with psycopg.connect(forum.database):
        assert refusal(forum, "restore", "--replace", original.backup).startswith("Stop the forum")


def test_a_restore_is_refused_while_an_idle_web_server_runs_elsewhere(forum, original):
    """The heartbeat comes over a connection of another role, as a real one's is gone a moment later."""
    beat = (
        "INSERT INTO monitoring_heartbeat VALUES ('web', now(), now())"
        " ON CONFLICT (part) DO UPDATE SET seen_at = now()"
    )
    owner = make_conninfo(forum.database, user="unstuck")
    execute(owner, beat)
    with ThreadPoolExecutor() as background:
        said = background.submit(refusal, forum, "restore", "--replace", original.backup)
        while not wait([said], timeout=0.5).done:
            execute(owner, beat)

    assert said.result() == "Stop the forum before restoring. `unstuck web` still runs somewhere."


def test_a_home_keeps_its_key_when_a_restore_is_aimed_at_another_database(new_forum, forum, original):
    key = forum.home.secret_key()
    forum.home.create()
    forum.home.remember_address(forum.url)

    said = refusal(forum, "restore", original.backup, DATABASE_URL=new_forum().database)

    assert "whose database is not this one" in said
    assert forum.home.secret_key() == key


def test_a_restore_that_fails_or_is_killed_leaves_the_forum_as_it_was(forum, original, clients):
    before, arguments = everything(forum), ("restore", "--replace", "--no-backup", original.backup)
    full = clients(psql='sed \'s/^ANALYZE;/SELECT 1 \\/ 0;/\' | "$real" "$@"; exit')
    killed = clients(psql='sed "/^COPY public.forum_user /Q" | { "$real" "$@"; kill -9 $PPID; }; exit')

    assert "division by zero" in refusal(forum, *arguments, UNSTUCK_PROGRAMS=str(full))
    assert refusal(forum, *arguments, command=with_little_room(1)).endswith("File too large.")
    assert everything(forum) == before
    forum.environment["UNSTUCK_PROGRAMS"] = str(killed)
    assert forum.run(*arguments).returncode == -9
    after = everything(forum)
    assert after.pop("uploads").items() >= before.pop("uploads").items()
    assert after == before


def test_a_failed_backup_leaves_no_file_and_replaces_none(forum, original):
    whole = original.backup.read_bytes()

    assert "exists already" in refusal(forum, "backup", original.backup)
    assert refusal(forum, "backup", command=with_little_room(4)).endswith("File too large.")
    assert (list(forum.home.backups.iterdir()), forum.home.last_backup()) == ([], None)
    assert original.backup.read_bytes() == whole


def test_manage_py_backs_up_with_the_password_out_of_the_command_line(forum, clients):
    watched = clients(pg_dump='echo "$@" > "$here/arguments"; printf %s "$PGPASSWORD" > "$here/password"')
    forum.environment["UNSTUCK_PROGRAMS"] = str(watched)
    forum.command = [sys.executable, CHECKOUT / "manage.py"]

    written = Path(succeed(forum, "backup", ".").stdout.split()[-1])

    assert (written.parent, written.is_file()) == (forum.folder, True)
    assert "hidden" not in (watched / "arguments").read_text()
    assert (watched / "password").read_text() == PASSWORD


def test_two_upgrades_at_once_make_one_backup_before_migrating(outdated):
    options = {"env": outdated.environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    both = [subprocess.Popen([*UNSTUCK, "prepare"], text=True, **options) for _ in range(2)]
    said = "".join(process.communicate()[1] for process in both)

    assert [process.returncode for process in both] == [0, 0], said
    [saved] = outdated.home.backups.iterdir()
    assert f"Backed up to {saved}" in said
    with ZipFile(saved) as backup:
        assert b"django_session" not in backup.read("database.sql")
    assert "django_session" in contents(outdated.database)


def test_a_failed_backup_stops_an_upgrade_until_the_operator_does_without(outdated, clients):
    failing = clients(pg_dump="echo 'out of memory' >&2; exit 1")
    outdated.environment["UNSTUCK_PROGRAMS"] = str(failing)

    assert refusal(outdated, "migrate") == (
        "pg_dump failed: out of memory. Nothing was migrated. To upgrade without a backup, add --no-backup."
    )
    assert "django_session" not in contents(outdated.database)
    succeed(outdated, "prepare", "--no-backup")
    assert "django_session" in contents(outdated.database)


def test_a_newer_releases_database_is_refused_and_can_be_rolled_back(forum, original):
    execute(forum.database, "INSERT INTO django_migrations VALUES (9999, 'forum', '9999_later', now())")
    execute(forum.database, "CREATE TABLE forum_later (user_id bigint REFERENCES forum_user)")

    assert refusal(forum, "prepare").startswith("A newer Unstuck has upgraded this database")
    succeed(forum, "restore", "--replace", original.backup)
    assert everything(forum) == everything(original)
