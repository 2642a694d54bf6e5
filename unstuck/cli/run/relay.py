"""Carries one of a command's outputs to where it would have gone, and remembers its end."""

import errno
import os
import select
import subprocess
import termios
import threading
import time
from contextlib import suppress

CHUNK = 64 * 1024
REMEMBERED = 256 * 1024
LARGEST_PIPE = 1024 * 1024  # so no more than this can be left unread by a command that has ended
GRACE = 0.25  # seconds for the last words of the processes that it started


class Relay:
    """A terminal is stood in for by a pseudo-terminal, so that progress bars and colours carry on."""

    def __init__(self, destination: int) -> None:
        self._destination = destination
        self._is_terminal = os.isatty(destination)
        self._source, self.inlet = os.openpty() if self._is_terminal else os.pipe()
        self._ended, self._announce_end = os.pipe()
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._recent = bytearray()
        self.error: OSError | None = None  # why the destination took no more
        if self._is_terminal:
            modes = termios.tcgetattr(self.inlet)
            modes[1] &= ~termios.OPOST  # the real terminal adds its own carriage returns
            termios.tcsetattr(self.inlet, termios.TCSANOW, modes)
            self.resize()

    def start(self) -> None:
        os.close(self.inlet)
        self._thread.start()

    def resize(self) -> bool:
        """Takes on the real terminal's size, and says whether that was news."""
        with suppress(OSError, termios.error):  # raised for a pipe or a file
            size = termios.tcgetwinsize(self._destination)
            if size != termios.tcgetwinsize(self._source):
                termios.tcsetwinsize(self._source, size)
                return True
        return False

    def notice_end(self) -> None:
        os.close(self._announce_end)

    def finish(self) -> bytes:
        """Waits until all is passed on, and returns the output's end."""
        self._thread.join()
        if len(self._recent) <= REMEMBERED:
            return bytes(self._recent)
        # The cut may have halved a secret, which would then go unrecognised.
        recent = bytes(self._recent[-REMEMBERED:])
        return recent.partition(b"\n")[2] or recent[REMEMBERED // 2 :].partition(b" ")[2]

    def _carry(self) -> None:
        try:
            if self._carry_while_running() and self._carry_the_rest():
                self._hand_over()
        except OSError as error:
            self.error = error
        finally:
            os.close(self._source)  # after an error, the command finds its output closed, as it would have

    def _carry_while_running(self) -> bool:
        """These two say whether the source is still open."""
        while self._ended not in select.select([self._source, self._ended], [], [])[0]:
            if not self._pass_on():
                return False
        return True

    def _carry_the_rest(self) -> bool:
        deadline, left = time.monotonic() + GRACE, LARGEST_PIPE
        while left >= 0 and select.select([self._source], [], [], max(deadline - time.monotonic(), 0))[0]:
            if not (size := self._pass_on()):
                return False
            left -= size
        return True

    def _hand_over(self) -> None:
        """A process that outlives the command may go on writing, and must not hold up our exit."""
        with suppress(FileNotFoundError):
            subprocess.Popen(
                ["cat"],
                stdin=self._source,
                stdout=self._destination,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def _pass_on(self) -> int:
        try:
            data = os.read(self._source, CHUNK)
        except OSError as error:
            if error.errno != errno.EIO:  # which is how a pseudo-terminal ends on Linux
                raise
            return 0
        self._recent += data
        if len(self._recent) > 8 * REMEMBERED:  # seldom, since it moves what is kept
            del self._recent[: -REMEMBERED - 1]
        unwritten = memoryview(data)
        while unwritten:
            try:
                unwritten = unwritten[os.write(self._destination, unwritten) :]
            except BlockingIOError:  # another program has made the destination non-blocking
                select.select([], [self._destination], [])
        return len(data)
