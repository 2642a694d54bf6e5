import gzip
import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from django.core.management import BaseCommand, CommandError
from django.core.management.base import OutputWrapper
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from forum.importers.export import export_threads, public_questions


class Command(BaseCommand):
    help = "Write the public threads as JSON Lines, which `unstuck import` reads again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", nargs="?", default="-", help="gzipped if it ends in .gz (default: standard output)"
        )

    def handle(self, *, path: str, verbosity: int, **options: Any) -> None:
        total, count = public_questions().count(), 0
        is_quiet = not verbosity or (path == "-" and self.stdout.isatty())
        try:
            with self.opened(path) as file:
                bar = tqdm(
                    export_threads(), total=total, unit=" threads", leave=False, disable=is_quiet or None
                )
                for record in bar:
                    file.write(f"{json.dumps(record)}\n")
                    count += 1
        except OSError as error:
            name = "standard output" if path == "-" else path
            raise CommandError(f"Cannot write to {name}: {error.strerror}.") from error
        if path != "-":
            self.stdout.write(f"Exported {count:,} thread{pluralize(count)} to {path}.")

    @contextmanager
    def opened(self, name: str) -> Iterator[TextIO | OutputWrapper]:
        """A file is replaced only once it is whole, so a failure leaves the last export as it was."""
        if name == "-":
            yield self.stdout
            return
        path = Path(name)
        is_special = path.exists() and not path.is_file()
        draft = path if is_special else path.resolve().with_name(f".{path.name}.partial")
        try:
            with gzip.open(draft, "wt") if path.suffix == ".gz" else draft.open("w") as file:
                yield file
            if not is_special:
                draft.replace(path.resolve())
        finally:
            if not is_special:
                draft.unlink(missing_ok=True)
