"""What is known of a command that failed, as a diagnosis and as a question."""

import os
import signal
from dataclasses import dataclass
from typing import Self

import pastes
from pastes.fencing import fenced
from pastes.files import decode
from pastes.titling import LONGEST_TITLE, error_line
from triage.engine import Diagnosis, diagnose_once
from unstuck.cli.output import as_displayed, excerpt
from unstuck.cli.privacy import Scrubber
from unstuck.cli.run.environment import describe_environment
from unstuck.cli.run.process import BY_SIGNAL, Outcome

GIGABYTE = 1024**3
LINES_READ, LINES_OF_DYING = 2000, 5
# A shell's words for the deaths that leave no traceback. The catalogue knows them.
LAST_WORDS: dict[int, str] = {
    signal.SIGKILL: "Killed",
    signal.SIGSEGV: "Segmentation fault",
    signal.SIGBUS: "Bus error",
    signal.SIGILL: "Illegal instruction",
    signal.SIGFPE: "Floating point exception",
    signal.SIGABRT: "Aborted",
}


@dataclass(frozen=True, slots=True)
class Failure:
    """Its texts hold no secrets, but still name home folders."""

    command: str
    ending: str  # such as "exited with status 1"
    log: str
    reading: pastes.Reading  # of the log
    environment: str

    @classmethod
    def of(cls, outcome: Outcome, scrubber: Scrubber) -> Self:
        logs = [scrubber.without_secrets(as_displayed(decode(each))) for each in outcome.outputs]
        logs = ["\n".join(log.strip("\n").split("\n")[-LINES_READ:]) for log in logs]
        log, reading = _read(logs, outcome.status)
        environment = scrubber.without_secrets(describe_environment(outcome.command, reading.error))
        return cls(scrubber.command_line(outcome.command), _ending(outcome), log, reading, environment)

    @property
    def error(self) -> pastes.Error | None:
        return self.reading.error

    @property
    def title(self) -> str:
        return error_line(self.error) or f"{self.command[:LONGEST_TITLE]} {self.ending}"

    def diagnose(self) -> Diagnosis:
        return diagnose_once(self._post(self.log), title=error_line(self.error))

    def question(self) -> str:
        return self._post(excerpt(self.log, self.reading))

    def _post(self, log: str) -> str:
        parts = ["The command:", fenced(f"$ {self.command}")]
        parts += ["Its output:", fenced(log)] if log else []
        parts.append(f"It {self.ending}.")
        parts += ["The environment:", fenced(self.environment)] if self.environment else []
        return "\n\n".join(parts)


def _read(logs: list[str], status: int) -> tuple[str, pastes.Reading]:
    """Standard error alone if it has a traceback. pytest, for one, reports on standard output."""
    words = LAST_WORDS.get(status - BY_SIGNAL, "")
    has_traceback = any(error.frames for error in pastes.errors_in(logs[-1])[0])
    log = logs[-1] if has_traceback else "\n".join(filter(None, logs))
    if words:
        log = _after_survived_errors(log, was_killed=status == BY_SIGNAL + signal.SIGKILL)
        if words not in log.rpartition("\n")[2]:
            log = f"{log}\n{words}".lstrip("\n")

    # In a post the first error is the subject. A command died of its last, unless that only reports another.
    reading = pastes.read(log)
    last = max(reading.errors, key=_end_of, default=None)
    if last and last.frames and last is not reading.error and last.type != "CalledProcessError":
        reading = pastes.read(log, title=error_line(last))
    return log, reading


def _after_survived_errors(log: str, *, was_killed: bool) -> str:
    """An exception may bring on a crash right after it, but neither a later one nor a kill from outside."""
    errors = pastes.errors_in(log)[0]
    rest = log[max((_end_of(error) for error in errors if error.type), default=0) :]
    return rest.lstrip("\n") if was_killed or rest.count("\n") > LINES_OF_DYING else log


def _end_of(error: pastes.Error) -> int:
    return max((span.end for span in error.spans), default=0)


def _ending(outcome: Outcome) -> str:
    if outcome.signal is None:
        return f"exited with status {outcome.status}"
    name = {each.value: each.name for each in signal.Signals}.get(outcome.signal, f"signal {outcome.signal}")
    ending = f"was ended by {name} (status {outcome.status})"
    if outcome.signal != signal.SIGKILL:
        return ending
    peak = outcome.peak_memory / GIGABYTE
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / GIGABYTE
    return f"{ending}, having used up to {peak:.2f} GiB of memory (the machine has {memory:.1f})"
