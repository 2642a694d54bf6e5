"""Streams the records of a JSON file, each with the line that it starts on."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TextIO, TypeAlias

import ijson

from forum.importers.files import CHUNK, NOT_UTF8, UNDECODED
from forum.importers.records import Unreadable

Located: TypeAlias = tuple[int, Any]  # the value is an Unreadable where it could not be parsed

# An array, an array of pages, or a list that is wrapped as GitHub's search wraps it.
RECORD_PLACES = {"item", "item.item", "items.item", "threads.item"}
ARRAY = re.compile(r"\s*\[\s*[\[{\]]")
WRAPPED = re.compile(r'\s*\{[^\[\]{}\n]{0,200}"(?:items|threads)": ?\[')
LAID_OUT = re.compile(r'\s*\{\s*\n|\s*\{.*[,\[{]\s*\n[ \t]+["{]')  # one object over many lines
# An escaped backslash or a surrogate pair, which are kept, or else half of a pair.
ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
LONGEST_ESCAPE = 12
OBJECT = re.compile(r'\s*\{\s*"')


def looks_like_json(start: str) -> bool:
    return bool(ARRAY.match(start) or OBJECT.match(start))


def read_values(text: TextIO, start: str) -> Iterator[Located]:
    """`start` is how the text begins. Only JSON Lines can go on after a syntax error."""
    is_document = ARRAY.match(start) or WRAPPED.match(start) or LAID_OUT.match(start)
    return _in_document(text) if is_document else _on_lines(text)


def _on_lines(text: TextIO) -> Iterator[Located]:
    for number, line in enumerate(text, 1):
        # Joining files leaves their byte order marks behind.
        if not (record := line.lstrip("\ufeff").strip().removesuffix(",")):
            continue
        if UNDECODED.search(record):
            yield number, Unreadable(NOT_UTF8)
            continue
        try:
            yield number, json.loads(record, strict=False)
        except json.JSONDecodeError as error:
            yield number, Unreadable(f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}")
        except (ValueError, RecursionError):
            yield number, Unreadable("not JSON that can be read: too deep, or a number is too long")


def _in_document(text: TextIO) -> Iterator[Located]:
    top: Any = None  # an object at the top is a record, unless it turns out to wrap them
    record: Any = None
    place, top_line, record_line = "", 0, 0
    for line, prefix, event, value in _events(text):
        if event == "error":
            yield line, value
        elif record is not None:
            record.event(event, value)
            if (prefix, event) == (place, "end_map"):
                yield record_line, record.value
                record = None
        elif prefix in RECORD_PLACES and event == "start_map":
            top, record, place, record_line = None, ijson.ObjectBuilder(), prefix, line
            record.event(event, value)
        elif prefix in RECORD_PLACES and not event.endswith("_array"):
            yield line, value
        elif (prefix, event) == ("", "start_map"):
            top, top_line = ijson.ObjectBuilder(), line
            top.event(event, value)
        elif top is not None:
            top.event(event, value)
            if (prefix, event) == ("", "end_map"):
                yield top_line, top.value
                top = None


def _events(text: TextIO) -> Iterator[tuple[int, str, str, Any]]:
    events = ijson.sendable_list()
    feed = ijson.parse_coro(events, multiple_values=True)
    line = 1
    try:
        for piece in _pieces(text):
            feed.send(piece.encode())
            yield from _drained(events, line)
            line += piece.endswith("\n")
        feed.close()
    except (ijson.JSONError, ValueError) as error:
        yield from _drained(events, line)
        reason = NOT_UTF8 if isinstance(error, UnicodeError) else "the JSON is broken or cut short here"
        yield line, "", "error", Unreadable(f"{reason}, so the rest of the file was not read")


def _drained(events: list[tuple[str, str, Any]], line: int) -> Iterator[tuple[int, str, str, Any]]:
    for prefix, event, value in events:
        yield line, prefix, event, float(value) if isinstance(value, Decimal) else value
    events.clear()


def _pieces(text: TextIO) -> Iterator[str]:
    """Lines or parts of one, with no lone surrogate, since the parser would stop at it."""
    while piece := text.readline(CHUNK):
        while "\\" in piece[-LONGEST_ESCAPE:] and not piece.endswith("\n"):
            if not (more := text.readline(LONGEST_ESCAPE)):
                break
            piece += more
        yield ESCAPE.sub(lambda found: found[1] or "\\ufffd", piece)
