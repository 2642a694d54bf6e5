"""Lays out lists and tables written for GitHub in the stricter way that Python-Markdown needs."""

import re
from dataclasses import dataclass
from itertools import groupby

LIST_ITEM = re.compile(r" *(?:[-*+•]|(?P<number>\d{1,9})[.)]) {1,4}(?=\S)")  # "  - ", "2) "
RULE = re.compile(r" *([-*_])(?: *\1){2,} *")  # * * *
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")  # |---|:--:|
QUOTE = re.compile(r" {0,3}> ?")
STEP = "    "


@dataclass(frozen=True)
class OpenItem:
    column: int  # where its text starts
    numbered: bool


def lay_out(lines: list[str]) -> list[str]:
    lists = _Lists()
    for quoted, run in groupby(lines, key=lambda line: bool(QUOTE.match(line))):
        if quoted:
            lists.add_quote(list(run))
        else:
            lists.add_lines(_separate_tables(list(run)))
    return lists.lines


def _separate_tables(lines: list[str]) -> list[str]:
    result = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if "|" in line and TABLE_RULE.fullmatch(following):
            result.append("")
        result.append(line)
    return result


class _Lists:
    """Indents each level by four spaces, and puts a blank line between a paragraph and an item."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.open: list[OpenItem] = []
        self.in_paragraph = False

    def add_quote(self, lines: list[str]) -> None:
        self._close_items(lines[0])
        if self.open and self.lines[-1]:
            self.lines.append("")
        inside = lay_out([QUOTE.sub("", line, count=1) for line in lines])
        self.lines += [f"{STEP * len(self.open)}> {line}" for line in inside]
        self.in_paragraph = True

    def add_lines(self, lines: list[str]) -> None:
        for line in lines:
            if not line.strip():
                self.lines.append("")
                self.in_paragraph = False
            elif item := self._item_on(line):
                self._add_item(line, item)
            else:
                self._add_text(line)

    def _item_on(self, line: str) -> re.Match[str] | None:
        item = LIST_ITEM.match(line)
        if item is None or RULE.fullmatch(line):
            return None
        if self.open:
            return item
        continues_a_sentence = self.in_paragraph and item["number"] not in (None, "1")
        return None if continues_a_sentence or line.startswith(STEP) else item

    def _add_item(self, line: str, item: re.Match[str]) -> None:
        numbered = item["number"] is not None
        sibling = self._close_items(line)
        if self.in_paragraph or (sibling and sibling.numbered != numbered):
            self.lines.append("")
        marker = f"{item['number']}." if numbered else "-"
        self.lines.append(f"{STEP * len(self.open)}{marker} {line[item.end() :]}")
        self.open.append(OpenItem(item.end(), numbered))
        self.in_paragraph = False

    def _add_text(self, line: str) -> None:
        if not self.lines or not self.lines[-1] or line.startswith("#"):
            self._close_items(line)
            self.in_paragraph = True
        if self.open:
            line = STEP * len(self.open) + line[min(_indent(line), self.open[-1].column) :]
        self.lines.append(line)

    def _close_items(self, line: str) -> OpenItem | None:
        """Close the items that the line is not indented under, and return the outermost of them."""
        closed = None
        while self.open and _indent(line) < self.open[-1].column:
            closed = self.open.pop()
        return closed


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
