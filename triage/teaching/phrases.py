"""A phrase that a post must contain. Case and spacing do not count, and * stands for any part of a line."""

import re

import re2

FEWEST_LETTERS = 8
MOST_WILDCARDS = 5
PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
LONGEST_LINE = 200


def tidy(phrase: str) -> str:
    return re.sub(r"\*+", "*", " ".join(phrase.split())).strip("* ")


def is_telling(phrase: str) -> bool:
    return sum(character.isalnum() for character in phrase) >= FEWEST_LETTERS


def pattern(phrase: str) -> str:
    """RE2 and PostgreSQL read this alike, so that the threads previewed are those that match."""
    literals = (PUNCTUATION.sub(r"\\\g<0>", part).replace(" ", r"\s+") for part in phrase.split("*"))
    return "(?i)" + r"[^\n]*".join(literals)


def inner_words(phrase: str) -> list[str]:
    """Those that a matching post has as whole words. One at an edge may be part of a longer word there."""
    words = [word for part in phrase.split("*") for word in part.split(" ")[1:-1]]
    return [word for word in words if word.isascii() and word.isalpha()]


def line_with(phrase: str, text: str) -> str | None:
    found = re2.search(pattern(phrase), text)
    if found is None:
        return None
    start = max(text.rfind("\n", 0, found.start()) + 1, found.start() - LONGEST_LINE // 4)
    rest_of_line = text[found.end() : found.end() + LONGEST_LINE].partition("\n")[0]
    return " ".join(f"{text[start : found.end()]}{rest_of_line}".split())[:LONGEST_LINE]
