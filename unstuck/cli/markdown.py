"""The Markdown that causes are written in (paragraphs, lists, code and links), for a terminal."""

import re
from itertools import groupby

from triage.causes.documents import Fence, split_fences
from unstuck.cli.screen import CYAN, Screen

_LIST_MARK = re.compile(r"(?:-|[0-9]+\.) ")
_CODE = re.compile(r"(`[^`]+`)")
_LINK = re.compile(r"\[([^\]]+)\]\((https?://[^)\s]+)\)")
_STRONG = re.compile(r"\*\*(\S[^*]*)\*\*")
_GLUE = "\N{NO-BREAK SPACE}"  # holds a piece of code on one line, so that it can be copied


def render(markdown: str, screen: Screen, *, indent: str) -> str:
    blocks = []
    for has_text, pieces in groupby(split_fences(markdown), key=bool):
        if has_text:
            blocks.append("\n".join(_render_piece(piece, screen, indent) for piece in pieces))
    return "\n\n".join(blocks)


def _render_piece(piece: str | Fence, screen: Screen, indent: str) -> str:
    if isinstance(piece, Fence):
        return "\n".join(
            f"{indent}    {screen.paint(line, CYAN)}".rstrip() for line in piece.content.split("\n")
        )
    parts = _CODE.split(piece)  # prose and code by turns
    parts[::2] = [_STRONG.sub(r"\1", _LINK.sub(r"\1 (\2)", prose)) for prose in parts[::2]]
    parts[1::2] = [code.replace(" ", _GLUE) for code in parts[1::2]]
    mark = _LIST_MARK.match(piece)
    hanging = indent + " " * (mark.end() if mark else 0)
    text = "\n".join(screen.lines("".join(parts), indent=indent, hanging=hanging)).replace(_GLUE, " ")
    return _CODE.sub(lambda code: screen.paint(code[0].strip("`"), CYAN), text) if screen.in_colour else text
