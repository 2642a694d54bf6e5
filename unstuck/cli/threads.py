"""Threads that a forum found, written for a terminal."""

from dataclasses import dataclass
from typing import Any, Self

from unstuck.cli.screen import BOLD, CYAN, DIM, GREEN, Screen, one_line

INDENT = "  "


@dataclass(frozen=True, slots=True)
class Thread:
    title: str
    url: str
    solved: bool
    is_close: bool
    reasons: tuple[str, ...]
    answer: str  # how the accepted one starts
    line: str = ""  # the one that matches a search best
    tags: tuple[str, ...] = ()

    @classmethod
    def from_match(cls, match: Any, *, line: Any = None, tags: Any = ()) -> Self:
        return cls(
            title=one_line(match["title"]),
            url=one_line(match["url"]),
            solved=bool(match["solved"]),
            is_close=match["strength"] != "weak",
            reasons=tuple(map(one_line, match["reasons"])),
            answer=one_line(match["answer_opening"]),
            line=one_line(line["text"]) if line else "",
            tags=tuple(map(one_line, tags)),
        )

    def describe(self, screen: Screen, *, indent: str = "") -> str:
        inner = indent + INDENT
        notes = ["solved" if self.solved else "open", *self.reasons, *(f"tag:{tag}" for tag in self.tags)]
        lines = [
            screen.wrap(self.title, BOLD, indent=indent),
            screen.wrap(self.url, CYAN, indent=inner),
            screen.wrap(" · ".join(notes), GREEN if self.solved else DIM, indent=inner),
        ]
        if self.line and self.line != self.title:
            lines.append(screen.wrap(self.line, indent=inner))
        if self.answer:
            lines.append(screen.wrap(f"Answer: {self.answer}", indent=inner))
        return "\n".join(lines)
