import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from triage.isolation import EngineFailure, EngineLost, isolated


def test_one_process_serves_call_after_call_even_when_one_raises():
    child = isolated(os.getpid)

    with pytest.raises(EngineFailure, match="ZeroDivisionError"):
        isolated(divmod, 1, 0)

    assert isolated(os.getpid) == child != os.getpid()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "failure", "words"),
    [
        ((os._exit, 3), EngineFailure, "ended with status 3"),
        ((signal.raise_signal, signal.SIGKILL), EngineLost, "was killed"),
        ((signal.raise_signal, signal.SIGSTOP), EngineFailure, "took more than 2 seconds"),
    ],
)
def test_a_process_that_is_lost_is_replaced(call, failure, words):
    with pytest.raises(failure, match=words):
        isolated(*call, seconds=2)

    assert isolated(abs, -1) == 1


@pytest.mark.slow
def test_a_call_that_hangs_does_not_hold_up_another_thread(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    shared = isolated(os.getpid)
    with ThreadPoolExecutor() as threads:
        stuck = threads.submit(isolated, type(pipe).read_text, pipe, seconds=60)
        with pipe.open("w") as writer:  # which returns once the child is reading
            assert isolated(os.getpid) != shared
            assert not stuck.done()
            writer.write("at last")

    assert stuck.result() == "at last"
