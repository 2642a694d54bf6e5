"""Tells a signal that was sent to us alone from one that reached the command too.

The command shares our process group, so that the terminal and job control work as ever. Ctrl-C and
`kill -- -GROUP` therefore reach it directly, and passing those on would deliver them twice. A signal does not
say whether it went to a group, so an idle `cat` sits in the group: if it died too, the whole group got it.
"""

import resource
import select
import signal
import subprocess
import time
from contextlib import suppress

SPREAD = 0.05  # seconds; systemd and Slurm signal a job's processes one by one
PATIENCE = 1  # second


class Witness:
    def __init__(self) -> None:
        self._cat = _start()
        self._in_group: set[int] = set()  # signals that the group got, and that nobody has asked about

    def saw(self, number: int) -> bool:
        time.sleep(SPREAD)
        cat = self._cat
        was_known = number in self._in_group
        self._in_group.discard(number)
        if cat is None or _answers(cat):
            return was_known
        self._cat = _start()
        cat.communicate()
        # A second Ctrl-C may have come while there was no cat to die of it.
        self._in_group |= {-cat.returncode} & signal.sigpending()
        return was_known or cat.returncode == -number

    def dismiss(self) -> None:
        if self._cat:
            self._cat.kill()
            self._cat.communicate()


def _start() -> subprocess.Popen[bytes] | None:
    def prepare() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.pthread_sigmask(signal.SIG_SETMASK, ())

    try:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            ["cat"], 0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, preexec_fn=prepare
        )
    except OSError:
        return None  # then every signal is passed on: twice is better than never


def _answers(cat: subprocess.Popen[bytes]) -> bool:
    """A process with a fatal signal on its way cannot echo, however busy the machine is."""
    assert cat.stdin
    assert cat.stdout
    with suppress(BrokenPipeError):
        cat.stdin.write(b"?")
    is_stopped = not select.select([cat.stdout], [], [], PATIENCE)[0]
    return is_stopped or bool(cat.stdout.read(1))
