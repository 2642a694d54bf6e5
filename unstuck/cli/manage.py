"""Django's management commands, against the forum in UNSTUCK_HOME."""

import os
from contextlib import ExitStack

from django.core.management import execute_from_command_line
from django.db import OperationalError

from unstuck.home import Home, SetupError
from unstuck.stack.borrowing import borrow_database


def manage(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "unstuck.settings"
    home = Home.locate()
    is_private = not os.environ.get("DATABASE_URL")
    _refuse_anothers_home(home)
    with ExitStack() as stack:
        # `restore` starts the database itself, once it has checked the archive and that the forum is stopped.
        if is_private and home.postgres.exists() and arguments[0] != "restore":
            stack.enter_context(borrow_database(home, arguments[0]))
        try:
            execute_from_command_line(["unstuck", *arguments])
        except OperationalError as error:
            if is_private and not home.postgres.exists():
                raise SetupError(f"There is no forum in {home.path} yet. Run `unstuck up` first.") from error
            raise SetupError(f"Cannot use the database: {' '.join(str(error).split())}") from error


def _refuse_anothers_home(home: Home) -> None:
    """Root would leave files there that the forum can neither read nor replace."""
    if os.geteuid() == 0 and home.run.exists() and home.run.stat().st_uid != 0:
        raise SetupError(f"{home.path} belongs to another user. Run Unstuck as that user.")
