"""A diagnosis, written for a terminal."""

from collections.abc import Iterator

from pastes import Error, Reading
from pastes.environment import display_name, display_value
from triage.causes import Cause, Confidence
from triage.engine import Diagnosis
from unstuck.cli.markdown import render
from unstuck.cli.screen import BOLD, DIM, GREEN, RED, YELLOW, Screen

MESSAGE_LINES = 8
INDENT = "  "


def describe(diagnosis: Diagnosis, screen: Screen) -> list[str]:
    reading = diagnosis.reading
    sections = [_error(reading.error, screen) if reading.error else "No error found in this text."]
    sections.extend(_environment(reading, screen))
    sections.extend(_cause(cause, screen) for cause in diagnosis.causes)
    if reading.error and not diagnosis.causes:
        sections.append("No known cause matches this error.")
    return sections


def describe_missing(reading: Reading, screen: Screen) -> Iterator[str]:
    if reading.missing:
        items = render("\n".join(f"- {each}" for each in reading.missing), screen, indent=INDENT)
        yield f"{screen.paint('Worth adding if you ask', BOLD)}\n{items}"


def _error(error: Error, screen: Screen) -> str:
    message = "\n".join(error.message.split("\n")[:MESSAGE_LINES])
    lines = [screen.wrap(": ".join(filter(None, [error.type, message])), RED)]
    if own := [frame for frame in error.frames if frame.package is None]:
        frame = own[-1]
        place = ":".join(str(part) for part in (frame.file or "notebook cell", frame.line) if part)
        lines.append(screen.paint(f"{INDENT}at {place}" + (f"   {frame.code}" if frame.code else "")))
    return "\n".join(lines)


def _environment(reading: Reading, screen: Screen) -> Iterator[str]:
    facts = [f"{display_name(fact.name)} {display_value(fact.value)}" for fact in reading.facts]
    facts += [name for name in reading.frameworks if not reading.values(name)]
    if facts:
        yield f"{screen.paint('Environment', BOLD)}\n{screen.wrap(', '.join(facts), indent=INDENT)}"


def _cause(cause: Cause, screen: Screen) -> str:
    colour = GREEN if cause.confidence is Confidence.HIGH else YELLOW
    title = screen.wrap(f"{cause.title} ({cause.confidence} confidence)", f"{BOLD};{colour}")
    parts = [
        f"{title}\n{render(cause.explanation, screen, indent=INDENT)}",
        f"{INDENT}{screen.paint('Fix', BOLD)}\n{render(cause.fix, screen, indent=INDENT)}",
    ]
    proof = f"Reproduced on {cause.reproduced_on}." if cause.reproduced_on else ""
    if sources := "\n".join(filter(None, [proof, cause.docs])):
        parts.append(screen.wrap(sources, DIM, indent=INDENT))
    return "\n\n".join(parts)
