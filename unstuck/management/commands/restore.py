import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from unstuck.backups.archive import opened
from unstuck.backups.restoring import check_archive, restore_backup
from unstuck.cli.screen import inert
from unstuck.home import Home


class Command(BaseCommand):
    help = "Restore a backup into an empty home, or with --replace in place of a stopped forum."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by `unstuck backup`")
        parser.add_argument("--check", action="store_true", help="only check that the file is whole")
        parser.add_argument(
            "--replace", action="store_true", help="replace a forum that holds data, after backing it up"
        )
        parser.add_argument(
            "--no-backup", action="store_true", help="with --replace: do not back it up first"
        )

    def handle(self, *, file: Path, check: bool, replace: bool, no_backup: bool, **options: Any) -> None:
        home = Home.locate()
        with opened(file) as archive:
            manifest = archive.manifest
            which = (
                f"the backup of {manifest.time:%Y-%m-%d %H:%M %Z}, made by Unstuck {inert(manifest.release)}"
            )
            if check:
                check_archive(archive)
                self.stdout.write(f"{file} is whole. It is {which}.")
                return
            restore_backup(home, archive, replace=replace, back_up=not no_backup, say=self.stdout.write)
        self.stdout.write(f"Restored {which}. Start the forum as usual.")
        if os.environ.get("UNSTUCK_SECRET_KEY", "").strip() not in ("", home.secret_key()):
            self.stderr.write(
                f"UNSTUCK_SECRET_KEY is not the backup's key, which is now in {home.secret_key_file}. "
                "Sessions and links in old mail work only with that one."
            )
