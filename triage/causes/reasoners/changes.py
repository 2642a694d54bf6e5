"""Looks up a missing module, attribute or keyword in the table of what each release removed or added."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from triage.causes.model import Findings
from triage.causes.reasoners.model import Values, flags, known, reasoner
from triage.causes.reasoners.packages import libraries_of, package_of
from triage.causes.releases import load_tables
from triage.causes.releases.model import Change
from triage.causes.subject import VERSION_PREFIX, Subject
from triage.causes.versions import VersionRange

_WORD = re.compile(r"\w+")
_SAME_PROJECT = {"pytorch-lightning": "lightning"}


@reasoner(gives="old new project release removed added installed requirement notes user user_package")
def release_change(values: Values, subject: Subject) -> Findings:
    """Goes by `keyword` and `function`, or else by `module` and `name`, as far as a pattern caught them."""
    candidates = _by_keyword(values, subject) if "keyword" in values else _by_name(values)
    change = next((each for each in candidates if not _is_contradicted(each, values)), None)
    if change is None:
        return Findings()
    user = next((each for each in libraries_of(subject) if not _belongs(each, change)), "")
    return known(
        old=f"{change.keyword}=" if change.keyword else change.name,
        new=change.instead,
        project=change.package,
        release=change.release,
        installed=values.get(VERSION_PREFIX + change.package, ""),
        requirement=_requirement(change),
        notes=change.source,
        user=user,
        user_package=package_of(user),
    ) | flags(removed=change.is_removal, added=not change.is_removal)


def _by_name(values: Values) -> list[Change]:
    """The name itself, then the modules that it lay in."""
    tables = load_tables()
    name = ".".join(values[part] for part in ("module", "name") if part in values) + "."
    for alias in sorted(tables.aliases, key=len, reverse=True):
        if name.startswith(f"{alias}."):
            name = tables.aliases[alias] + name.removeprefix(alias)
            break
    # A module that lacks one attribute is still there, so its own removal explains nothing.
    is_present = "name" in values
    found = [
        change
        for change in tables.changes
        if not change.keyword
        and (name == f"{change.name}." if is_present else name.startswith(f"{change.name}."))
    ]
    return sorted(found, key=lambda change: -len(change.name))


def _by_keyword(values: Values, subject: Subject) -> Iterator[Change]:
    """Before Python 3.10 the message names no class, so the post has to."""
    candidates = [change for change in load_tables().changes if change.keyword == values["keyword"]]
    if not candidates:
        return
    *owners, function = values.get("function", "__init__").removesuffix(".__init__").split(".")
    reading = subject.post.reading
    everywhere = {*_WORD.findall(reading.text), *reading.frameworks}
    if function != "__init__":
        functions = {function}
    else:
        line = values.get("line", "")
        functions = set(_WORD.findall(line)) if "(" in line else everywhere
    for change in candidates:
        owner, _, name = change.name.rpartition(".")
        if _has(functions, name) and (not owner or _has(set(owners) or everywhere, owner)):
            yield change


def _has(words: set[str], pattern: str) -> bool:
    return any(fnmatchcase(word, pattern) for word in words) if "*" in pattern else pattern in words


def _requirement(change: Change) -> str:
    """The releases that have the name, where pip can install one."""
    if not change.release or change.package == "python":
        return ""
    return f"{change.package}{'<' if change.is_removal else '>='}{change.release}"


def _is_contradicted(change: Change, values: Values) -> bool:
    """Whether the release that the post states still has the name, or has it already."""
    stated = values.get(VERSION_PREFIX + change.package)
    if not stated or not change.release:
        return False
    return VersionRange.parse(f"{'>=' if change.is_removal else '<'}{change.release}").rules_out(stated)


def _belongs(library: str, change: Change) -> bool:
    package = package_of(library)
    return _SAME_PROJECT.get(package, package) == change.package
