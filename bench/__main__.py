"""`scripts/bench`. It ends with 0 when it has measured, whether or not the targets were met."""

import json
import signal
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from bench.forums import Forum
from bench.options import read_options
from bench.pages import kinds_of_page
from bench.preparing import prepare_first, prepare_tenfold
from bench.report import as_markdown, describe_machine
from bench.survey import Measure, Plan, take_survey
from bench.targets import judge
from unstuck.home import SetupError

INTERRUPTED = 130


def run(options: Namespace, folder: Path) -> None:
    first, tenfold = (
        Forum(folder / "first", options.database),
        Forum(folder / "tenfold", options.tenfold_database),
    )
    sample = prepare_first(first, options.file)
    kinds = [kind for kind in kinds_of_page(sample) if options.pages.lower() in str(kind).lower()]
    if not kinds:
        raise SetupError(f"No kind of page has {options.pages!r} in its name.")
    if not options.no_tenfold:
        prepare_tenfold(tenfold, first)

    # One at a time, or they would share the cores and the memory of their libraries.
    measures = [each for each in options.only if each != Measure.LOAD or any(kind.share for kind in kinds)]
    plan = Plan(measures, sample, kinds, options.requests, options.load, options.idle)
    small = take_survey(first, plan)
    large = None if options.no_tenfold else take_survey(tenfold, plan.for_more_data())

    verdicts = judge(small, large, kinds)
    print(as_markdown(small, large, kinds, verdicts))
    if options.json:
        results = {"machine": describe_machine(), "verdicts": verdicts, "first": small, "tenfold": large}
        options.json.write_text(json.dumps(results, indent=2, default=asdict))


@contextmanager
def _folder(kept: Path | None) -> Iterator[Path]:
    if kept:
        yield kept
        return
    with tempfile.TemporaryDirectory(prefix="unstuck-bench-") as name:
        Path(name).chmod(0o755)  # under root, PostgreSQL runs as another account
        yield Path(name)


if __name__ == "__main__":
    chosen = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the forums are stopped then too
    try:
        with _folder(chosen.keep) as homes:
            run(chosen, homes)
    except SetupError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
