"""`unstuck run` as the command and its caller see it."""

import os
import random
import shlex
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest

from tests.cli.terminals import Terminal
from tests.forums import UNSTUCK, eventually

RUN = [*UNSTUCK, "run", "--"]
slow = pytest.mark.slow
COUNTER = """
import os, signal, sys, time
signal.signal(signal.{name}, lambda *_: os.write(1, b"got it\\n"))
print("ready", flush=True)
sys.stdin.readline()
time.sleep(0.2)
"""


def python(program):
    return [*RUN, sys.executable, "-Sc", program]


def shell(line):
    return subprocess.run(
        ["bash", "-c", line.replace("RUN", shlex.join(RUN))], capture_output=True, timeout=120
    )


def test_a_success_passes_every_byte_on_keeps_the_outputs_apart_and_adds_nothing():
    data = random.Random(1).randbytes(3_000_000)

    done = subprocess.run([*RUN, "sh", "-c", "cat; printf 'a\\r\\nb' >&2"], input=data, capture_output=True)

    assert (done.returncode, done.stdout == data, done.stderr) == (0, True, b"a\r\nb")


def test_a_success_loads_no_engine_and_no_client():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *RUN[1:], "true"], capture_output=True, text=True
    )

    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "unstuck.cli.run.process" in loaded
    assert not loaded & {"pastes", "triage", "django", "urllib.request"}


def test_outputs_that_go_to_one_place_stay_in_order_and_other_open_files_are_passed():
    done = shell("RUN sh -c 'for i in $(seq 200); do echo a; echo b >&2; done; cat $0' <(echo c) 2>&1")

    assert done.stdout == b"a\nb\n" * 200 + b"c\n"


def test_a_terminal_is_seen_as_one_at_once_with_its_size_and_its_changes():
    program = """
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
print(os.isatty(1), os.isatty(2), os.get_terminal_size(2).columns, end=" > ", file=sys.stderr, flush=True)
print(input())
while os.get_terminal_size(2).columns != 50:
    signal.sigwait([signal.SIGWINCH])
print("\\x1b[1mresized", file=sys.stderr)
"""
    with Terminal(python(program), columns=91, stdout=PIPE) as terminal:
        terminal.expect("False True 91 > ")
        terminal.type("typed\n")
        termios.tcsetwinsize(terminal.fd, (24, 50))

        assert terminal.finish() == 0
        assert terminal.seen.endswith("\x1b[1mresized\r\n")
        assert terminal.process.communicate()[0] == b"typed\n"


def test_each_ctrl_c_arrives_once():
    with Terminal(python(COUNTER.format(name="SIGINT"))) as terminal:
        terminal.expect("ready")
        terminal.type("\x03")
        terminal.expect("got it")
        terminal.type("\n")

        assert terminal.finish() == 0
        assert terminal.seen.count("got it") == 1


def test_a_quick_second_ctrl_c_is_not_doubled():
    with Terminal(python(COUNTER.format(name="SIGINT").replace("0.2", "0.5"))) as terminal:
        terminal.expect("ready")
        for times in (1, 2):
            terminal.type("\x03")
            terminal.expect("got it", times)
            time.sleep(0.02)
        terminal.type("\n")

        assert terminal.finish() == 0
        assert terminal.seen.count("got it") == 2


@pytest.mark.parametrize(("ending", "echoes"), [("kill -TERM $$", True), ("true", False)])
def test_the_terminals_modes_are_restored_only_after_a_death_by_signal_as_a_shell_does(ending, echoes):
    with Terminal([*RUN, "sh", "-c", f"stty raw -echo; {ending}"]) as terminal:
        terminal.finish()

        assert bool(termios.tcgetattr(terminal.fd)[3] & termios.ECHO) == echoes


def test_ctrl_c_ends_it_as_it_ends_the_command_with_no_diagnosis():
    with Terminal(python("import time; print('ready', flush=True); time.sleep(60)")) as terminal:
        terminal.expect("ready")
        terminal.type("\x03")

        assert terminal.finish() == -signal.SIGINT
        assert terminal.seen.endswith("KeyboardInterrupt\r\n")


@pytest.mark.parametrize(
    "name",
    ["SIGTERM", *(pytest.param(name, marks=slow) for name in ("SIGHUP", "SIGUSR1", "SIGUSR2", "SIGINT"))],
)
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_arrives_once_whether_sent_to_it_or_to_its_group(name, send):
    with Terminal(python(COUNTER.format(name=name))) as terminal:
        terminal.expect("ready")
        send(terminal.process.pid, signal.Signals[name])
        terminal.expect("got it")
        terminal.type("\n")

        assert terminal.finish() == 0
        assert terminal.seen.count("got it") == 1


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_ending_it_ends_the_command_and_leaves_no_process(number, status):
    with subprocess.Popen([*RUN, "sh", "-c", "echo; exec sleep 60"], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children()
        process.send_signal(number)

        assert (process.wait(timeout=30), process.stderr.read()) == (status, b"")
    eventually(lambda: not any(map(is_alive, children)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@slow
def test_ctrl_z_and_fg_work_in_a_shell():
    with Terminal(["bash", "--norc", "-i"]) as terminal:
        terminal.type(shlex.join(python("print('rea' + 'dy'); print(input().upper())")) + "\n")
        terminal.expect("ready")
        terminal.type("\x1a")
        terminal.expect("Stopped")
        terminal.type("fg\n")
        terminal.expect("upper()", times=3)
        terminal.type("back\n")
        terminal.expect("BACK")
        terminal.type("exit\n")

        assert terminal.finish() == 0


@slow
def test_a_signal_that_was_ignored_stays_so():
    assert shell("nohup RUN sh -c 'kill -HUP $$ $PPID; sleep 0.3; echo alive'").stdout == b"alive\n"


@pytest.mark.parametrize(
    ("text", "mode", "status", "words"),
    [
        (None, 0, 127, "command not found"),
        ("", 0o644, 126, "Permission denied"),
        pytest.param("#!/no/such/python", 0o755, 127, "#! line is missing", marks=slow),
        pytest.param("import torch", 0o755, 126, "no #! line", marks=slow),
    ],
)
def test_a_command_that_cannot_run_gets_the_shells_status(text, mode, status, words):
    if text is not None:
        Path("train.py").write_text(text)
        Path("train.py").chmod(mode)

    done = shell("RUN ./train.py")

    assert done.returncode == status
    assert words in done.stderr.decode()


def test_a_closed_pipe_ends_the_command_quietly():
    done = shell("RUN yes | head -1; echo ${PIPESTATUS[0]}")

    assert (done.stdout, done.stderr) == (b"y\n141\n", b"")


@slow
def test_output_that_cannot_be_written_is_a_failure_and_a_closed_one_is_not():
    full = shell("RUN echo lost > /dev/full")

    assert (full.returncode, full.stderr) == (
        1,
        b"unstuck run: cannot write the output: No space left on device\n",
    )
    assert shell("RUN sh -c 'echo kept; exit 4' <&- 2>&-; echo $?").stdout == b"kept\n4\n"


def test_a_grandchild_holds_nothing_up_and_may_go_on_writing():
    os.mkfifo("go")
    with subprocess.Popen(
        [*RUN, "sh", "-c", "(read word < go; echo $word) & echo early"], stdout=PIPE
    ) as process:
        assert process.wait(timeout=30) == 0
        Path("go").write_text("late\n")

        assert process.stdout.read() == b"early\nlate\n"


@slow
def test_gigabytes_pass_in_little_memory():
    with subprocess.Popen(
        [*RUN, "sh", "-c", "head -c 2G /dev/zero; cat"], stdin=PIPE, stdout=PIPE
    ) as process:
        size = sum(len(process.stdout.read(2**20)) for _ in range(2048))

        assert size == 2**31
        assert psutil.Process(process.pid).memory_info().rss < 50 * 2**20
