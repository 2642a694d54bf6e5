"""A command on a real pseudo-terminal that controls it, as a person would run it."""

import fcntl
import os
import select
import signal
import subprocess
import termios
from contextlib import suppress


class Terminal:
    def __init__(self, command, *, columns=80, **streams):
        self.fd, theirs = os.openpty()
        termios.tcsetwinsize(self.fd, (24, columns))
        self.seen = ""
        self.process = subprocess.Popen(
            command,
            **{"stdin": theirs, "stdout": theirs, "stderr": theirs} | streams,
            start_new_session=True,
            preexec_fn=lambda: take_control(theirs),
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def expect(self, text, times=1):
        while self.seen.count(text) < times:
            assert self._read(), self.seen

    def finish(self):
        while self._read():
            pass
        return self.process.wait(timeout=30)

    def _read(self):
        assert select.select([self.fd], [], [], 30)[0], self.seen
        data = b""
        with suppress(OSError):
            data = os.read(self.fd, 65536)
        self.seen += data.decode(errors="replace")
        return data


def take_control(terminal):
    fcntl.ioctl(terminal, termios.TIOCSCTTY)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the tests may run as a background job, which ignores it
