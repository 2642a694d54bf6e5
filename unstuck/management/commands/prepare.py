from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import ProgrammingError, connection

from forum.actions.accounts import make_setup_key
from triage.similar.download import fetch_model_once
from unstuck import reencrypting
from unstuck.backups.state import upkeep_lock
from unstuck.cli.up import add_backup_option

DOWNLOAD_SECONDS = 45


class Command(BaseCommand):
    help = "Make the forum ready: back up and migrate, collect static files and fetch the embedding model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load the sample threads")
        add_backup_option(parser)

    def handle(self, *, demo: bool, no_backup: bool, **options: Any) -> None:
        with upkeep_lock():
            self.prepare(demo=demo, no_backup=no_backup)

    def prepare(self, *, demo: bool, no_backup: bool) -> None:
        require_pgvector()
        call_command("migrate", no_backup=no_backup, interactive=False, verbosity=0)
        call_command("createcachetable", verbosity=0)
        reencrypting.reencrypt_secrets()
        if lost := reencrypting.describe_lost_secrets():
            self.stdout.write(f"{lost} {reencrypting.REMEDY}")
        call_command("collectstatic", interactive=False, verbosity=0)
        if notice := fetch_model_once(seconds=DOWNLOAD_SECONDS):
            self.stdout.write(notice)
        if demo:
            call_command("samples", "load", stdout=self.stdout)
        if make_setup_key():
            call_command("setup", stdout=self.stdout)


def require_pgvector() -> None:
    """The migrations would do this too, but would explain a failure with a traceback."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_available_extensions WHERE name = 'vector'")
        if not cursor.rowcount:
            raise CommandError("This PostgreSQL lacks pgvector. Install it, or unset DATABASE_URL.")
        try:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except ProgrammingError as error:
            raise CommandError("Run `CREATE EXTENSION vector` in this database as a superuser.") from error
