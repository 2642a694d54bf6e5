"""The targets, and how the surveys stand against them. A target is judged by the worst case measured."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bench.load import RATE
from bench.pages import Kind
from bench.survey import Survey

CPU_MS = 20
QUERIES = 12
WEIGHT_KB = 100
KEEPING_UP_MS = 1000  # at the 95th percentile. A forum that falls behind gives no errors at first.
TRIAGE_MS = 1000
SLOWING = 2
MEMORY_MB = 1000


@dataclass(frozen=True)
class Verdict:
    measure: str
    target: str
    measured: str
    is_met: bool


def judge(first: Survey, tenfold: Survey | None, kinds: list[Kind]) -> list[Verdict]:
    verdicts = [*_of_pages(first, kinds), *_of_a_forum(first)]
    if tenfold and (slowing := slowing_by_kind(first, tenfold)):
        page, most = _worst(slowing)
        measure = "Slowing of any page, search or suggestion, at ten times the data"
        verdicts.append(Verdict(measure, f"at most {SLOWING}×", f"{most:.2f}×: {page}", most <= SLOWING))
    return [*verdicts, *(_of_a_forum(tenfold) if tenfold else [])]


def slowing_by_kind(first: Survey, tenfold: Survey) -> dict[str, float]:
    return {kind: cost.times.median / first.costs[kind].times.median for kind, cost in tenfold.costs.items()}


def _of_pages(survey: Survey, kinds: list[Kind]) -> Iterator[Verdict]:
    budgeted = [str(kind) for kind in kinds if kind.has_budget]
    if survey.costs and budgeted:
        page, cpu = _worst({kind: survey.costs[kind].cpu for kind in budgeted})
        yield Verdict("CPU of a list or thread", f"under {CPU_MS} ms", f"{cpu:.1f} ms: {page}", cpu < CPU_MS)
    if survey.queries:
        page, count = _worst(survey.queries)
        yield Verdict(
            "Queries of a list or thread", f"at most {QUERIES}", f"{count}: {page}", count <= QUERIES
        )
    if survey.weights:
        page, size = _worst({kind: weight.heaviest for kind, weight in survey.weights.items()})
        yield Verdict(
            "First view, gzipped", f"under {WEIGHT_KB} KB", f"{size:.0f} KB: {page}", size < WEIGHT_KB
        )


def _of_a_forum(survey: Survey) -> Iterator[Verdict]:
    size = f"{survey.threads:,} threads"
    if load := survey.load:
        yield Verdict(
            f"{RATE} mixed page views a second, {size}",
            "no error, and keeps up",
            f"{len(load.errors)} errors; median {load.times.median:.0f} ms, p95 {load.times.p95:.0f} ms;"
            f" at most {load.most_a_second:.0f} a second",
            not load.errors and load.times.p95 < KEEPING_UP_MS and load.most_a_second >= RATE,
        )
    if posting := survey.posting:
        yield Verdict(
            f"Posting to stored triage, {size}",
            f"p95 under {TRIAGE_MS:,} ms",
            f"median {posting.times.median:.0f} ms, p95 {posting.times.p95:.0f} ms;"
            f" {posting.first:.0f} ms for the first after a start",
            posting.times.p95 < TRIAGE_MS,
        )
    if memory := survey.memory:
        yield Verdict(
            f"Memory of the idle stack, {size}",
            f"under {MEMORY_MB:,} MB",
            f"{memory.idle.pss:.0f} MB; {memory.after_use.pss:.0f} MB straight after use",
            memory.idle.pss < MEMORY_MB,
        )


def _worst(by_kind: Mapping[str, float]) -> tuple[str, float]:
    return max(by_kind.items(), key=lambda item: item[1])
