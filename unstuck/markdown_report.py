"""A report as Markdown that is ready to post, here or on any site that reads Markdown."""

import re
from collections.abc import Sequence
from typing import Any

from django.conf import settings

import pastes
from forum import limits
from forum.markup.quoting import as_code, as_text
from pastes.environment import display_name, display_value
from pastes.fencing import fenced
from triage.models import Report
from unstuck.cli.screen import inert, one_line

MOST_THREADS = 3
MOST_FACTS = 12
MOST_CAUSES = 5
MESSAGE_LINES, MESSAGE_LENGTH = 12, 800
TITLE_LENGTH, FACT_LENGTH = 150, 60
LINK_WITHIN_FORUM = re.compile(r"\]\(/(?!/)")  # [this answer](/questions/1/)
UNFINISHED = {
    Report.Status.PENDING: "*This question is still being read, so what follows may change.*",
    Report.Status.FAILED: "*The latest text of this question could not be read.*",
}


def report_as_markdown(report: dict[str, Any]) -> str:
    """Takes what the triage routes give. Later causes shrink to their titles until it fits in a comment."""
    causes = report["causes"][:MOST_CAUSES]
    opening = [UNFINISHED.get(report["status"]), _error(report["error"]), _environment(report["facts"])]
    ending = [_threads(report["similar"]), _missing(report["missing"])]
    for in_full in range(len(causes), -1, -1):
        middle = [*map(_cause, causes[:in_full]), _other_causes(causes[in_full:])]
        if not causes and report["status"] == Report.Status.DONE:
            middle = ["No known cause fits this." if report["error"] else "No error was found in this text."]
        text = "\n\n".join(part for part in (*opening, *middle, *ending) if part) + "\n"
        if len(text) <= limits.COMMENT:
            break
    return text


def _as_text(text: str, length: int = TITLE_LENGTH) -> str:
    return as_text(_cut(one_line(text), length))


def _error(error: dict[str, Any] | None) -> str:
    if error is None:
        return ""
    lines = inert(": ".join(part for part in (error["type"], error["message"]) if part)).splitlines()
    text = _cut("\n".join(lines[:MESSAGE_LINES] + ["…"] * (len(lines) > MESSAGE_LINES)), MESSAGE_LENGTH)
    heading = _as_prose(f"**Error**{_place(error['frames'])}")
    return f"{heading}\n\n{fenced(text, 'text')}"


def _place(frames: Sequence[dict[str, Any]]) -> str:
    """The last of the asker's own lines."""
    own = [frame for frame in frames if frame["package"] is None and one_line(frame["file"])]
    if not own:
        return ""
    name = _cut(re.split(r"[/\\](?=.)", one_line(own[-1]["file"]))[-1].strip(), FACT_LENGTH)
    return f" in {as_code(name)}" + (f" at line {own[-1]['line']}" if own[-1]["line"] else "")


def _environment(facts: Sequence[dict[str, str]]) -> str:
    shown = (f"{display_name(fact['name'])} {display_value(fact['value'])}" for fact in facts[:MOST_FACTS])
    named = [_as_text(fact, FACT_LENGTH) for fact in shown]
    rest = f" and {len(facts) - MOST_FACTS} more" if len(facts) > MOST_FACTS else ""
    return _as_prose(f"**Environment:** {', '.join(named)}{rest}") if facts else ""


def _cause(cause: dict[str, Any]) -> str:
    advice = "\n\n".join(part for part in (cause["explanation"], "**Fix**", cause["fix"]) if part).strip()
    if "taught_from" in cause:  # a member's words: in a quotation they mention nobody, and end where it does
        advice = _quoted(LINK_WITHIN_FORUM.sub(f"]({settings.SITE_URL}/", inert(advice)))
    heading = _as_prose(f"### {_as_text(cause['title'])}")
    return f"{heading}\n\nConfidence: {cause['confidence']}.{_source(cause)}\n\n{advice}"


def _other_causes(causes: Sequence[dict[str, Any]]) -> str:
    lines = [
        f"{_as_text(each['title'])} ({each['confidence']} confidence).{_source(each)}" for each in causes
    ]
    return _section("Possible causes, in brief", lines)


def _source(cause: dict[str, Any]) -> str:
    if "taught_from" in cause:
        return f" Taught from [this answer]({settings.SITE_URL}{cause['taught_from']})."
    return f" See the [documentation]({cause['docs']})." if cause["docs"] else ""


def _threads(similar: Sequence[dict[str, Any]]) -> str:
    close = [match for match in similar if match["solved"] and match["strength"] != "weak"][:MOST_THREADS]
    links = [f"[{_as_text(match['title']) or 'A thread'}]({match['url']})" for match in close]
    return _section("Solved threads like this", links)


def _missing(missing: Sequence[str]) -> str:
    return _section("It would help to know", missing)


def _section(heading: str, items: Sequence[str]) -> str:
    listed = "\n".join(f"- {item}" for item in items)
    return f"### {heading}\n\n{_as_prose(listed)}" if items else ""


def _as_prose(markdown: str) -> str:
    """The forum would show a line that holds `CUDA error: …` as a pasted log, unless it is quoted."""
    is_prose = all(segment.kind == pastes.Kind.PROSE for segment in pastes.segment(markdown))
    return markdown if is_prose else _quoted(markdown)


def _quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.splitlines())


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
