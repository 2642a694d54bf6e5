"""Writes output or code into Markdown, so that it is shown as it is."""

import re

_BACKTICKS = re.compile(r"`+")


def fenced(text: str, language: str = "") -> str:
    """A fenced block that nothing in the text can close."""
    fence = longer_backticks(text).ljust(3, "`")
    body = text.strip("\r\n")
    return f"{fence}{language}\n{body}\n{fence}"


def longer_backticks(text: str) -> str:
    """A longer run than any in the text."""
    return max(_BACKTICKS.findall(text), key=len, default="") + "`"
