"""Writes plain text into Markdown so that it stays text, here and in other sites' dialects."""

import re

from pastes.fencing import longer_backticks

# What could start markup, a mention, a link or an entity: *args, <module>, [0], @name, #12, www.x.org, _x
MARKUP = re.compile(r"[\\`*\[\]<>@#&~|$]|://|www\.|(?<![^\W_])_|_(?![^\W_])", re.IGNORECASE)
# The forum takes <br> and <pre> for the lines of a pasted web page, even in a code span.
LINE_BREAKING_TAG = re.compile("<(?=br|/?pre)")


def as_text(text: str) -> str:
    """One line. A word that could be read as markup goes in a code span, which every dialect leaves alone."""
    return " ".join(as_code(word) if MARKUP.search(word) else word for word in text.split())


def as_code(line: str) -> str:
    line = LINE_BREAKING_TAG.sub("<\N{WORD JOINER}", line)
    ticks = longer_backticks(line)
    return f"{ticks} {line} {ticks}" if "`" in line or line.endswith("\\") else f"`{line}`"
