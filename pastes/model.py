"""What reading a post yields. Offsets count characters of the text as it was pasted."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int


class Kind(StrEnum):
    PROSE = "prose"
    CODE = "code"
    TRACEBACK = "traceback"
    LOG = "log"
    ENVIRONMENT = "environment"


@dataclass(frozen=True, slots=True)
class Segment:
    """A run of whole lines of one kind. A post's segments cover it in order, with no gap or overlap."""

    kind: Kind
    span: Span
    content: Span  # the span without its fences, if it has any
    language: str = ""  # a fence's own, or a guess for unfenced code


@dataclass(frozen=True, slots=True)
class Frame:
    file: str
    line: int | None = None
    function: str | None = None
    code: str | None = None
    package: str | None = None  # None for the asker's own code, "python" for the standard library


@dataclass(frozen=True, slots=True)
class NativeFrame:
    text: str
    library: str | None = None
    symbol: str | None = None


class Link(StrEnum):
    """How an error follows from the one before it in a chain."""

    CAUSE = "cause"  # raised from it
    CONTEXT = "context"  # raised while handling it


@dataclass(frozen=True, slots=True)
class Error:
    type: str | None
    message: str
    frames: tuple[Frame, ...] = ()
    native_frames: tuple[NativeFrame, ...] = ()
    caused_by: int | None = None  # an index into the post's errors
    link: Link | None = None
    wrappers: tuple[str, ...] = ()  # what was peeled off it, outermost first
    repeats: int = 1  # how often the post prints it
    spans: tuple[Span, ...] = ()  # every place in the body that prints it; none if only the title does
    headline: Span | None = None  # where the body states its type and message


@dataclass(frozen=True, slots=True)
class Fact:
    """One value in the asker's environment, with the line that says so."""

    name: str  # one of PLATFORM, or a package's name on PyPI
    value: str
    evidence: str = ""


PLATFORM = ("python", "os", "cuda", "cudnn", "rocm", "driver", "gpu")


@dataclass(frozen=True, slots=True)
class Reading:
    """Everything that was read from a post."""

    text: str  # title, body and the asker's follow-ups, repaired
    code: str  # the code segments among them
    errors: tuple[Error, ...]
    error: Error | None  # the one that matters
    fingerprint: str | None
    frameworks: tuple[str, ...]
    facts: tuple[Fact, ...]
    missing: tuple[str, ...]
    segments: tuple[Segment, ...] = ()  # of the body

    def values(self, name: str) -> list[str]:
        return [fact.value for fact in self.facts if fact.name == name]
