"""Versions as posts state them, and ranges as pip takes them."""

import re

from triage.causes.versions import Release, VersionRange

NUMBERS = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})*")
_CUDA_TAG = re.compile(r"\+cu([0-9]{1,2})([0-9])\b")


def release_of(version: str) -> Release:
    """(2, 3, 0) for `2.3.0+cu121`."""
    found = NUMBERS.match(version)
    return tuple(map(int, found[0].split("."))) if found else ()


def cuda_of_build(version: str) -> str:
    """12.1 for `2.3.0+cu121`; empty for any other tag."""
    tag = _CUDA_TAG.search(version)
    return f"{tag[1]}.{tag[2]}" if tag else ""


def rules_out(allowed: VersionRange, version: str) -> bool:
    """Whether the version is surely outside the range. A bare "2" may or may not be `>=2.6`."""
    stated = release_of(version)
    return any(
        version not in VersionRange(((sign, bound),))
        for sign, bound in allowed.bounds
        if len(stated) >= len(bound) or stated != bound[: len(stated)]
    )


def specifier(allowed: VersionRange) -> str:
    """The same range for pip, to which `==2.2` and `<=2.2` would shut out 2.2.1."""
    return ",".join(_clause(sign, bound) for sign, bound in allowed.bounds)


def _clause(sign: str, bound: Release) -> str:
    if sign in ("<=", ">"):
        sign, bound = "<" if sign == "<=" else ">=", (*bound[:-1], bound[-1] + 1)
    return sign + ".".join(map(str, bound)) + (".*" if sign == "==" else "")
