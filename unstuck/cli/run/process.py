"""Starts a command, and stands between it and the world until it ends."""

import ctypes
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

from unstuck.cli.run.modes import restore_modes, save_modes
from unstuck.cli.run.relay import Relay
from unstuck.cli.run.witness import Witness

STDOUT, STDERR = 1, 2
STOPPING = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT}
PASSED_ON = STOPPING | {signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGABRT, signal.SIGXCPU}
NEWS = {signal.SIGCHLD, signal.SIGWINCH, signal.SIGCONT}
WINDING_UP = 60  # seconds after a request to stop in which a failure is put down to it
BY_SIGNAL = 128  # shells add this to a signal's number
PR_SET_PDEATHSIG = 1


@dataclass(frozen=True, slots=True)
class Outcome:
    command: list[str]
    status: int  # as a shell reports it
    signal: int | None  # the one that it died of
    was_stopped: bool  # by a person, a scheduler or the end of a pipe
    outputs: list[bytes]  # the end of each, standard error last
    peak_memory: int  # bytes, of its largest process

    @property
    def has_failed(self) -> bool:
        return self.status != 0 and not self.was_stopped


def watch(command: list[str]) -> Outcome:
    """Raises OSError if the command cannot be started."""
    modes = save_modes()
    relay_of = _relays()
    relays = list(dict.fromkeys(relay_of.values()))
    # What is ignored, as under nohup, stays so for the command.
    awaited = NEWS | {each for each in PASSED_ON if signal.getsignal(each) != signal.SIG_IGN}
    for each in NEWS:
        signal.signal(each, lambda *_: None)  # macOS drops these unless they have a handler
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    witness = Witness()
    try:
        child = _start(command, relay_of, mask)
        for relay in relays:
            relay.start()
        was_asked_to_stop = _attend(child, awaited, witness, relays)
    finally:
        witness.dismiss()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    killer = -child.returncode if child.returncode < 0 else None
    if killer:
        restore_modes(modes)
    for relay in relays:
        relay.notice_end()
    outputs = [relay.finish() for relay in relays]
    status = BY_SIGNAL + killer if killer else child.returncode
    errors = [relay.error for relay in relays if relay.error]
    if lost := [error for error in errors if not isinstance(error, BrokenPipeError)]:
        with suppress(OSError):
            os.write(STDERR, f"unstuck run: cannot write the output: {lost[0].strerror}\n".encode())
        status = status or 1
    was_stopped = was_asked_to_stop or bool(errors) or status - BY_SIGNAL in (signal.SIGINT, signal.SIGPIPE)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Outcome(command, status, killer, was_stopped, outputs, peak)


def _relays() -> dict[int, Relay]:
    """Outputs that go to the same place share a relay, since only that keeps their lines in order."""
    places = {}
    for output in (STDOUT, STDERR):
        with suppress(OSError):  # closed for us, and so for the command
            found = os.fstat(output)
            places[output] = (found.st_dev, found.st_ino)
    one_output_at = {place: output for output, place in places.items()}
    by_place = {place: Relay(output) for place, output in one_output_at.items()}
    return {output: by_place[place] for output, place in places.items()}


def _start(command: list[str], relay_of: dict[int, Relay], mask: set[int]) -> subprocess.Popen[bytes]:
    def prepare() -> None:
        if sys.platform == "linux":  # SIGKILL cannot be passed on, but the kernel can send it when we die
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    stdout, stderr = (relay_of[each].inlet if each in relay_of else None for each in (STDOUT, STDERR))
    # Other open files are the command's too: `<(...)` and MPI launchers pass some.
    return subprocess.Popen(command, stdout=stdout, stderr=stderr, close_fds=False, preexec_fn=prepare)


def _attend(
    child: subprocess.Popen[bytes], awaited: set[signal.Signals], witness: Witness, relays: list[Relay]
) -> bool:
    """Passes signals on until the command ends. Says whether it had just been asked to stop."""
    excused_until = 0.0
    while child.poll() is None or signal.sigpending() & awaited:
        number = signal.sigwait(awaited)
        if number in STOPPING:
            excused_until = time.monotonic() + WINDING_UP
        if number in PASSED_ON:
            has_reached_it = witness.saw(number) and _shares_our_group(child)
            if not has_reached_it:
                child.send_signal(number)
        elif [relay for relay in relays if relay.resize()]:
            os.killpg(os.getpgrp(), signal.SIGWINCH)  # the terminal's own may have come before the new size
    return time.monotonic() < excused_until


def _shares_our_group(child: subprocess.Popen[bytes]) -> bool:
    with suppress(OSError):
        return os.getpgid(child.pid) == os.getpgrp()
    return False
