"""The results, as Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import psutil

from bench.pages import Kind
from bench.survey import Survey
from bench.targets import Verdict, slowing_by_kind


def describe_machine() -> str:
    named = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"{len(os.sched_getaffinity(0))} cores of {named[1] if named else platform.machine()},"
        f" {psutil.virtual_memory().total / 2**30:.0f} GB of memory, Python {platform.python_version()}"
    )


def as_markdown(first: Survey, tenfold: Survey | None, kinds: list[Kind], verdicts: list[Verdict]) -> str:
    surveys = [first, tenfold] if tenfold else [first]
    rows = [
        [each.measure, each.target, each.measured, "met" if each.is_met else "**missed**"]
        for each in verdicts
    ]
    sections = [
        f"On {describe_machine()}, with {first.threads:,} threads.",
        _table(["Measure", "Target", "Measured, at worst", "Verdict"], rows),
        _pages(first, tenfold, kinds),
        _table(["Memory in MB", *(f"{survey.threads:,} threads" for survey in surveys)], _memory(surveys)),
        *(f"Error under load: {error}" for each in surveys if each.load for error in each.load.errors[:3]),
    ]
    return "\n\n".join(filter(None, sections))


def _pages(first: Survey, tenfold: Survey | None, kinds: list[Kind]) -> str:
    """A column that nothing was measured for is left out."""
    costs, later = first.costs.items(), tenfold.costs.items() if tenfold else {}.items()
    slowing = slowing_by_kind(first, tenfold) if tenfold else {}
    columns = {
        "CPU, ms (web + PostgreSQL)": {
            kind: f"{cost.cpu:.1f} ({cost.web_cpu:.1f} + {cost.database_cpu:.1f})" for kind, cost in costs
        },
        "Queries": {kind: str(count) for kind, count in first.queries.items()},
        "KB: median, worst": {
            kind: f"{kb.median:.0f}, {kb.heaviest:.0f}" for kind, kb in first.weights.items()
        },
        "ms: median, p95": {kind: f"{cost.times.median:.0f}, {cost.times.p95:.0f}" for kind, cost in costs},
        "At ten times": {kind: f"{cost.times.median:.0f}, {cost.times.p95:.0f}" for kind, cost in later},
        "Slowing": {kind: f"{ratio:.2f}×" for kind, ratio in slowing.items()},
    }
    filled = {heading: cells for heading, cells in columns.items() if cells}
    rows = [[kind, *(cells.get(kind, "") for cells in filled.values())] for kind in map(str, kinds)]
    return _table(["Page", *filled], [row for row in rows if any(row[1:])])


def _memory(surveys: list[Survey]) -> Iterator[list[str]]:
    if idle := [survey.memory.idle for survey in surveys if survey.memory]:
        for part in idle[0].pss_by_part:
            yield [part, *(f"{memory.pss_by_part[part]:.0f}" for memory in idle)]
        yield ["All, by PSS", *(f"{memory.pss:.0f}" for memory in idle)]
        yield ["All, by RSS, which counts shared pages again", *(f"{memory.rss:.0f}" for memory in idle)]


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines]) if lines else ""
