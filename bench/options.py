"""The command line."""

import argparse
import sys
from pathlib import Path

from bench.survey import Measure


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Import threads into a new forum, and measure it over HTTP at that size and ten times.",
    )
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        type=Path,
        help="what `unstuck import` takes; leave it out for a forum that was kept",
    )
    add("--keep", type=Path, metavar="FOLDER", help="keep both forums there, or use those that are")
    add("--database", metavar="URL", help="use this database, on this machine. The benchmark writes to it.")
    add("--tenfold-database", metavar="URL", help="a copy of that, which is cloned unless it has been")
    add("--no-tenfold", action="store_true", help="measure only the first size")
    add("--only", type=_measures, default=list(Measure), metavar="A,B", help=f"of {', '.join(Measure)}")
    add("--pages", default="", metavar="TEXT", help="only the kinds of page whose name has this in it")
    add(
        "--requests", type=_count, default=20, metavar="N", help="of each kind of page (default: %(default)s)"
    )
    add("--load", type=_count, default=30, metavar="SECONDS", help="of steady load (default: %(default)s)")
    add(
        "--idle",
        type=_count,
        default=45,
        metavar="SECONDS",
        help="before memory is read (default: %(default)s)",
    )
    add("--json", type=Path, metavar="FILE", help="also write the results there")
    options = parser.parse_args()

    if sys.platform != "linux":
        parser.error("processor time and memory are read as only Linux gives them")
    if options.file and not options.file.exists():
        parser.error(f"there is no {options.file}")
    if not (options.file or options.keep or options.database):
        parser.error("name a file to import")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"there is no folder {options.json.parent}")
    if bool(options.database) != bool(options.tenfold_database) and not options.no_tenfold:
        parser.error("give both databases, or --database with --no-tenfold")
    if options.database and options.database == options.tenfold_database:
        parser.error("the two databases must differ")
    return options


def _measures(text: str) -> list[Measure]:
    """In their own order, since posting has to meet a forum that has only just started."""
    if unknown := set(text.split(",")) - set(Measure):
        raise argparse.ArgumentTypeError(f"{unknown.pop()!r} is none of {', '.join(Measure)}")
    return [measure for measure in Measure if measure in text.split(",")]


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)
