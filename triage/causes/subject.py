"""The error that is being explained, and the parts of its post that conditions search."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import PureWindowsPath

from pastes.model import Error, Frame, Reading
from triage.causes.patterns import searchable

# Values that every cause may use without capturing them.
BUILT_IN = frozenset({"line", "where"})
VERSION_PREFIX = "version."

_MESSAGE_LENGTH = 8000
_CHAIN_LENGTH = 3

# <ipython-input-5-1b2c3d>, Cell In[5], Input In [5]
_NOTEBOOK_CELL = re.compile(r"(?:ipython-input-|In ?\[)(\d+)")


@dataclass(frozen=True)
class Post:
    reading: Reading

    @cached_property
    def text(self) -> bytes:
        return searchable(self.reading.text)

    @cached_property
    def code(self) -> bytes:
        return searchable(self.reading.code)

    @cached_property
    def versions(self) -> dict[str, str]:
        """As placeholders. Where the asker tried several, there is no telling which one failed."""
        stated: dict[str, list[str]] = {}
        for fact in self.reading.facts:
            stated.setdefault(fact.name, []).append(fact.value)
        return {VERSION_PREFIX + name: values[0] for name, values in stated.items() if len(values) == 1}


@dataclass(frozen=True)
class Subject:
    post: Post
    error: Error | None  # a post may complain of a warning, or of no message at all

    @cached_property
    def message(self) -> bytes:
        return searchable(_headline(self.error)) if self.error else b""

    @cached_property
    def chain(self) -> tuple[Error, ...]:
        """The errors that led to this one, nearest first."""
        return tuple(self._ancestors())

    @cached_property
    def caused_by(self) -> bytes:
        return searchable("\n".join(_headline(error) for error in self.chain))

    @cached_property
    def frames(self) -> bytes:
        """Each frame's file, function and code on lines of their own, then the native frames."""
        if self.error is None:
            return b""
        lines: list[str | None] = []
        for frame in self.error.frames:
            lines += [frame.file.replace("\\", "/"), frame.function, frame.code]
        lines += [native.text for native in self.error.native_frames]
        return searchable("\n".join(line for line in lines if line))

    @cached_property
    def own_frame(self) -> Frame | None:
        """The innermost frame in the asker's code, where that has a file or cell to point at."""
        for frame in reversed(self.error.frames if self.error else ()):
            if frame.package is None and frame.file != "<string>":
                return frame
        return None

    @property
    def inner_frames(self) -> list[Frame]:
        """The frames inside the asker's last one, innermost first."""
        frames = reversed(self.error.frames if self.error else ())
        return list(takewhile(lambda frame: frame is not self.own_frame, frames))

    @cached_property
    def line(self) -> bytes:
        return searchable(self.values.get("line", ""))

    @property
    def code(self) -> bytes:
        return self.post.code

    @property
    def text(self) -> bytes:
        return self.post.text

    @cached_property
    def values(self) -> dict[str, str]:
        values = dict(self.post.versions)
        if frame := self.own_frame:
            values |= {"line": frame.code or "", "where": _place(frame)}
        return {name: value for name, value in values.items() if value}

    def _ancestors(self) -> Iterator[Error]:
        error = self.error
        for _ in range(_CHAIN_LENGTH):
            if error is None or error.caused_by is None:
                return
            error = self.post.reading.errors[error.caused_by]
            yield error


def _headline(error: Error) -> str:
    message = error.message
    if len(message) > _MESSAGE_LENGTH:
        # Hundreds of patterns meet it. The reason may come after pages of context, so keep both ends.
        half = _MESSAGE_LENGTH // 2
        message = f"{message[:half]}\n{message[-half:]}"
    return f"{error.type}: {message}" if error.type else message


def _place(frame: Frame) -> str:
    """`train.py:41` or `In[5]:3`; empty where the paste lost the file's name."""
    cell = _NOTEBOOK_CELL.search(frame.file)
    name = f"In[{cell[1]}]" if cell else PureWindowsPath(frame.file).name  # it reads both kinds of slash
    return f"{name}:{frame.line}" if name and frame.line else name
