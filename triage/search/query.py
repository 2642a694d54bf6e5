"""Reads what was typed into the search box."""

import re
from copy import deepcopy
from dataclasses import dataclass

from django.core.exceptions import ValidationError

import pastes
from pastes.environment import canonical_name, is_known
from pastes.secrets import redact
from triage.search.filters import CONSTRAINT, Filters, read_constraints

LONGEST_TYPED = 300  # characters; anything longer was pasted
OPERATOR = re.compile(r"(?<!\S)(?:tag|is|type|framework|version):\S+", re.IGNORECASE)  # tag:torch
# Messages say "its shape is:(3,4)", "unsupported type:float16" and "found version:2.1".
BESIDE_AN_ERROR = re.compile(
    r"(?<!\S)(?:(?:tag|framework):\S+|is:(?:solved|open|unsolved)(?!\S)|version:[\w.-]+[<>!=]\S+)",
    re.IGNORECASE,
)
PHRASE = re.compile(r'["“„]([^"“”]+)["”“]')
STATES = {"solved": True, "open": False, "unsolved": False}


@dataclass(frozen=True)
class Query:
    text: str  # with no operators, and no secrets
    phrases: list[str]
    filters: Filters
    is_paste: bool  # threads like it are wanted, not threads that hold its every word


def read_query(typed: str, filters: Filters) -> Query:
    """In a pasted error, quotes and `torch>=2.1` are part of the message."""
    text, filters = redact(typed).text.strip(), deepcopy(filters)
    if "\n" in text or len(text) > LONGEST_TYPED:
        return Query(text, [], filters, is_paste=True)

    pieces = PHRASE.split(text)  # the phrases are at the odd places
    unquoted = " ".join(pieces[::2])
    if _is_an_error(OPERATOR.sub("", unquoted)):
        return Query(_take_operators(BESIDE_AN_ERROR, text, filters).strip(), [], filters, is_paste=True)

    words = _take_operators(OPERATOR, unquoted, filters)
    filters.versions += [found[0] for found in CONSTRAINT.finditer(words) if _is_a_constraint(found)]
    words = CONSTRAINT.sub(lambda found: "" if _is_a_constraint(found) else found[0], words)
    phrases = [phrase.strip() for phrase in pieces[1::2] if phrase.strip()]
    return Query(" ".join([*phrases, *words.split()]), phrases, filters, is_paste=False)


def _take_operators(pattern: re.Pattern[str], text: str, filters: Filters) -> str:
    """Adds them to `filters`, and returns the rest of the text."""
    for operator in pattern.findall(text):
        name, _, value = operator.partition(":")
        _apply(name.lower(), value, filters)
    return pattern.sub("", text)


def _apply(name: str, value: str, filters: Filters) -> None:
    match name:
        case "tag":
            filters.tags.append(value)
        case "type":
            filters.error_type = value
        case "framework":
            filters.frameworks.append(value)
        case "version":
            filters.versions += read_constraints(value)
        case _ if value.lower() in STATES:
            filters.solved = STATES[value.lower()]
        case _:
            raise ValidationError("After is: comes solved or open.")


def _is_an_error(text: str) -> bool:
    _, error = pastes.errors_in(text)
    return error is not None and f"{error.type}:" in text and bool(error.message)


def _is_a_constraint(found: re.Match[str]) -> bool:
    """`num_workers=4` and `batch_size>1` are words to find."""
    return is_known(canonical_name(found["name"]))
