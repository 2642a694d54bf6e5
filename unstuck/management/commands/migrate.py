from typing import Any

from django.core.management import CommandParser
from django.core.management.commands import migrate

from unstuck.backups import state
from unstuck.backups.upgrading import back_up_before_upgrade, has_pending_migrations, refuse_newer_database
from unstuck.cli.up import add_backup_option
from unstuck.home import Home


class Command(migrate.Command):
    help = "Back up a forum that holds data, then migrate its database as Django does."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_backup_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with state.upkeep_lock():
            refuse_newer_database()
            if self.needs_backup(options):
                # Not on standard output, which `unstuck up` shows only once the forum runs.
                self.stderr.write("Backing up before migrating", style_func=str)
                self.stderr.write(f"Backed up to {back_up_before_upgrade(Home.locate())}", style_func=str)
            super().handle(*args, **options)

    def needs_backup(self, options: dict[str, Any]) -> bool:
        if options["no_backup"] or options["plan"] or options["check_unapplied"]:
            return False
        may_go_back = options["migration_name"] is not None
        return state.holds_a_forum() and (may_go_back or has_pending_migrations())
