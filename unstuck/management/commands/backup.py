from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import filesizeformat, pluralize

from unstuck.backups import state
from unstuck.backups.making import make_backup
from unstuck.backups.upgrading import has_pending_migrations
from unstuck.home import Home, SetupError
from unstuck.reencrypting import describe_lost_secrets


class Command(BaseCommand):
    help = "Write the database, the uploads and the secret key to one file. The forum may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", metavar="FILE", help="a new file, or a folder (default: backups/ in the home)"
        )

    def handle(self, *, file: str | None, **options: Any) -> None:
        if not state.applied_migrations():
            raise SetupError("This database holds no forum to back up.")
        if file == "-":
            raise SetupError("A backup cannot go to standard output. Name a file, or a folder.")
        if file and file.endswith("/") and not Path(file).is_dir():
            raise SetupError(f"There is no folder {file}")
        backup = make_backup(Home.locate(), Path(file).absolute() if file else None)
        if lost := backup.lost_uploads:
            self.stderr.write(f"Uploads whose files are missing: {len(lost):,}, such as {min(lost)}")
        if not has_pending_migrations() and (unreadable := describe_lost_secrets()):
            self.stderr.write(f"{unreadable} Does this command have the forum's UNSTUCK_SECRET_KEY?")
        count, size = len(backup.manifest.uploads), filesizeformat(backup.path.stat().st_size)
        self.stdout.write(
            f"Backed up the database and {count:,} upload{pluralize(count)} ({size}) to {backup.path}"
        )
