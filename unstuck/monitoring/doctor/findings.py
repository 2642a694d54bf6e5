"""What a check says. Each check is a function that yields these."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    ERROR = "error"
    SKIPPED = "skipped"


@dataclass(frozen=True, kw_only=True)
class Finding:
    check: str = ""  # filled in by whoever runs it
    status: Status
    message: str
    remedy: str = ""


Findings = Iterator[Finding]


def ok(message: str) -> Finding:
    return Finding(status=Status.OK, message=message)


def warning(message: str, remedy: str) -> Finding:
    return Finding(status=Status.WARNING, message=message, remedy=remedy)


def error(message: str, remedy: str) -> Finding:
    return Finding(status=Status.ERROR, message=message, remedy=remedy)


def skipped(message: str) -> Finding:
    return Finding(status=Status.SKIPPED, message=message)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def span(seconds: float) -> str:
    """In the largest unit of which there are at least two."""
    unit, size = next(((unit, size) for unit, size in UNITS if seconds >= 2 * size), UNITS[-1])
    return counted(max(int(seconds // size), 0), unit)


def reason(problem: BaseException) -> str:
    """Libraries put advice and lists of attempts after the first line."""
    return str(problem).strip().partition("\n")[0].rstrip(".") or type(problem).__name__
