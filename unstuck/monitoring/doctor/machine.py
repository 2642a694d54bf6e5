"""Checks of this machine's files. They need no settings."""

import os
import pwd
import shutil
import stat
import time
from pathlib import Path

from unstuck.home import Home
from unstuck.monitoring.doctor.findings import Findings, error, ok, skipped, span, warning
from unstuck.stack import programs

GIGABYTE = 10**9
LITTLE_ROOM, NO_ROOM = 2 * GIGABYTE, GIGABYTE // 5
STALE_BACKUP_SECONDS = 8 * 86400  # a weekly one, and a day's grace


def check_home(home: Home) -> Findings:
    nearest = _nearest(home.path)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        advice = "Run this as the forum's account, or name another folder in UNSTUCK_HOME."
        yield error(f"{nearest} is not a folder that this account can write to.", advice)
    elif not any(path.exists() for path in (home.run, home.postgres)):
        advice = "Run `unstuck up` or `unstuck prepare`. If the forum is elsewhere, set UNSTUCK_HOME."
        yield error(f"No forum has been started in {home.path}.", advice)
    else:
        yield from [*_ownership(home), *_modes(home), *_losses(home)] or [ok(str(home.path))]


def check_disk(home: Home) -> Findings:
    folders = map(_nearest, (home.backups, home.uploads, home.postgres, home.path))
    for folder in {folder.stat().st_dev: folder for folder in folders}.values():
        free = shutil.disk_usage(folder).free
        message = f"{free / GIGABYTE:.1f} GB is free for {folder}."
        advice = f"Make room: PostgreSQL stops on a full disk. Old backups are in {home.backups}."
        if free < LITTLE_ROOM:
            yield (error if free < NO_ROOM else warning)(message, advice)
        else:
            yield ok(message)


def check_programs(home: Home) -> Findings:
    folder, major = home.programs, programs.major_for(home)
    if os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL"):
        yield skipped("The servers are those in DATABASE_URL and REDIS_URL.")
    elif programs.are_installed(folder, major):
        yield from _try_programs(home, major)
    elif folder.is_dir() and any(folder.iterdir()) and not (folder / programs.RECEIPT).exists():
        advice = "Name a folder that has them, or an empty one, in UNSTUCK_PROGRAMS."
        yield error(f"{folder} lacks one of {', '.join(programs.PROGRAMS)} under bin/.", advice)
    else:
        advice = "`unstuck up` downloads them. On a closed network, set UNSTUCK_PROGRAMS."
        yield warning(f"PostgreSQL and Redis are not installed in {folder}.", advice)


def check_backup(home: Home) -> Findings:
    if not home.run.exists():
        yield skipped("There is no forum to back up.")
        return
    advice = "Run `unstuck backup` every night, and copy the file off this machine."
    made = home.last_backup()
    if made is None:
        yield warning("No backup has been made from this home.", advice)
        return
    age = time.time() - made.timestamp()
    message = f"The last was made {span(age)} ago."
    yield warning(message, advice) if age > STALE_BACKUP_SECONDS else ok(message)


def _try_programs(home: Home, major: int) -> Findings:
    folder = home.programs
    missing = [name for name in programs.PROGRAMS if not os.access(folder / "bin" / name, os.X_OK)]
    found = programs.major_of(folder / "bin/postgres")
    if missing or not found:
        advice = f"Stop the forum and delete {folder}: `unstuck up` downloads the programs again."
        yield error(f"{folder / 'bin' / [*missing, 'postgres'][0]} does not run.", advice)
    elif found != major and home.postgres.exists():
        advice = f"Name a folder with PostgreSQL {major} in UNSTUCK_PROGRAMS, or unset it."
        yield error(f"The data is of PostgreSQL {major}, and {folder} has {found}.", advice)
    else:
        yield ok(f"PostgreSQL {found} and Redis are in {folder}.")


def _ownership(home: Home) -> Findings:
    owner = _nearest(home.run).stat().st_uid
    if owner != os.geteuid():
        advice = "Run the doctor as that account, to see what the forum sees."
        yield warning(f"The forum runs as the account “{_name_of(owner)}”.", advice)
        return
    written = [home.logs, home.run, home.static, home.uploads, home.backups, home.postgres]
    needs = dict.fromkeys([*written, *home.logs.glob("*.log")], os.R_OK | os.W_OK)
    for path, access in (needs | {home.secret_key_file: os.R_OK}).items():
        if path.exists() and not os.access(path, access):
            advice = f"As root: chown -R {_name_of(owner)} {path} && chmod -R u+rwX {path}"
            yield error(f"The forum's account cannot use {path}.", advice)


def _modes(home: Home) -> Findings:
    if home.postgres.exists() and home.postgres.stat().st_mode & (stat.S_IWGRP | stat.S_IRWXO):
        yield error("PostgreSQL refuses a data folder that is open to others.", f"chmod 700 {home.postgres}")
    for path in (home.secret_key_file, home.logs, home.backups, home.uploads):
        if path.exists() and path.stat().st_mode & stat.S_IROTH:
            yield warning(f"Every account can read {path}, which holds secrets.", f"chmod go-rwx {path}")


def _losses(home: Home) -> Findings:
    for folder in (home.logs, home.run):
        if not folder.exists():
            yield error(f"{folder} is missing.", "Start the forum again, which makes it.")
    if home.static.exists() and not (home.secret_key_file.exists() or os.environ.get("UNSTUCK_SECRET_KEY")):
        advice = "Put it back from a backup, or set UNSTUCK_SECRET_KEY as the forum has it."
        yield warning(f"{home.secret_key_file} is missing.", advice)


def _nearest(path: Path) -> Path:
    """The path itself, or the folder in which it would be made."""
    return next(each for each in (path, *path.parents) if os.access(each, os.F_OK))


def _name_of(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:  # a container may run as any number
        return str(uid)
