"""Ranges of releases, compared with versions as people state them: `2.3.0+cu121`, `1.x`, `3.7`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

Release = tuple[int, ...]

NUMBERS = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})*")
_COMPARISONS: dict[str, Callable[[Release, Release], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_BOUND = re.compile(rf"(<=|>=|==|<|>)\s*({NUMBERS.pattern})")
_CUDA_TAG = re.compile(r"\+cu([0-9]{1,2})([0-9])\b")


@dataclass(frozen=True, slots=True)
class VersionRange:
    bounds: tuple[tuple[str, Release], ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        bounds = []
        for part in text.split(","):
            bound = _BOUND.fullmatch(part.strip())
            if bound is None:
                raise ValueError(f"{text!r} is not a range such as '>=2.6, <3'")
            bounds.append((bound[1], release_of(bound[2])))
        return cls(tuple(bounds))

    def __contains__(self, version: str) -> bool:
        """Whether the version is surely inside."""
        return all(self._verdicts(version))

    def rules_out(self, version: str) -> bool:
        """Whether the version is surely outside."""
        return False in self._verdicts(version)

    @property
    def specifier(self) -> str:
        """The same range for pip, to which `==2.2` and `<=2.2` would shut out 2.2.1."""
        return ",".join(_clause(sign, bound) for sign, bound in self.bounds)

    def _verdicts(self, version: str) -> list[bool | None]:
        stated = release_of(version)
        return [_satisfies(stated, sign, bound) for sign, bound in self.bounds]


def release_of(version: str) -> Release:
    """(2, 3, 0) for `2.3.0+cu121`."""
    found = NUMBERS.match(version)
    return tuple(map(int, found[0].split("."))) if found else ()


def cuda_of_build(version: str) -> str:
    """12.1 for `2.3.0+cu121`; empty for any other tag."""
    tag = _CUDA_TAG.search(version)
    return f"{tag[1]}.{tag[2]}" if tag else ""


def _satisfies(stated: Release, sign: str, bound: Release) -> bool | None:
    """Compared at the bound's precision, so 2.8.4 is `==2.8`. A bare "2" settles nothing about 2.8."""
    if len(stated) < len(bound) and stated == bound[: len(stated)]:
        return None
    return _COMPARISONS[sign](stated[: len(bound)], bound)


def _clause(sign: str, bound: Release) -> str:
    if sign in ("<=", ">"):
        sign, bound = "<" if sign == "<=" else ">=", (*bound[:-1], bound[-1] + 1)
    return sign + ".".join(map(str, bound)) + (".*" if sign == "==" else "")
