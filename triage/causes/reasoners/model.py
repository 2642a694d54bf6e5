"""What a reasoner is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from triage.causes.model import YES, Findings
from triage.causes.subject import Subject

Values = Mapping[str, str]
Reason = Callable[[Values, Subject], Findings]


@dataclass(frozen=True, slots=True)
class Reasoner:
    """Works out values that no pattern can. It declares them, so that a cause's text can be checked."""

    takes: frozenset[str]
    gives: frozenset[str]
    reason: Reason

    def apply(self, values: Values, subject: Subject) -> Findings:
        """Finds nothing where the wording that matched lacks a value that it takes."""
        return self.reason(values, subject) if self.takes <= values.keys() else Findings()


def reasoner(*, takes: str = "", gives: str) -> Callable[[Reason], Reasoner]:
    """Names are separated by spaces."""
    return lambda reason: Reasoner(frozenset(takes.split()), frozenset(gives.split()), reason)


def flags(**holds: bool) -> Findings:
    return Findings({name: YES for name, held in holds.items() if held})


def known(**values: str) -> Findings:
    """Those of the values that are not empty."""
    return Findings({name: value for name, value in values.items() if value})


def numbers(text: str) -> list[int]:
    """The sizes in `32x512`, `[32, 512]` or `torch.Size([32, 512])`."""
    digits = "".join(character if character in "0123456789" else " " for character in text)
    return [int(number) for number in digits.split() if len(number) < 19]
