import gc
import io
import signal

import pytest

from tests.cli.listener import Listener
from tests.sandbox import CHECKOUT
from unstuck.cli import main


@pytest.fixture(autouse=True)
def apart_from_the_user(tmp_path, monkeypatch):
    """No test meets the login, colours or editor of whoever runs it."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def listener():
    with Listener() as listener:
        yield listener


@pytest.fixture
def forum(listener, monkeypatch):
    monkeypatch.setenv("UNSTUCK_FORUM", listener.url)
    monkeypatch.setenv("UNSTUCK_FORUM_TOKEN", "the-token")
    return listener


@pytest.fixture
def call(monkeypatch, capsys):
    """Runs a command in this process, which is far quicker. Gives its status, output and remarks."""

    def call(*arguments, given=""):
        monkeypatch.setattr("sys.argv", ["unstuck", *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        monkeypatch.setattr("unstuck.cli.posting.PAUSE", 0)
        on_closed_pipe = signal.getsignal(signal.SIGPIPE)
        try:
            status = main()
        except SystemExit as ending:
            status = ending.code
        finally:
            signal.signal(signal.SIGPIPE, on_closed_pipe)
            gc.unfreeze()
        return status, *capsys.readouterr()

    return call
