"""`unstuck doctor` where no forum runs."""

import socket

import pytest

from tests.forums import Forum, free_port
from tests.monitoring.examining import Examination

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("installed_programs")]


def test_a_forum_that_never_started_is_told_how_to_and_no_home_is_made():
    forum = Forum()

    ended = forum.run("doctor")

    assert (ended.returncode, ended.stderr) == (1, "")
    assert f"error    home        No forum has been started in {forum.home.path}." in ended.stdout
    assert "Run `unstuck up`" in ended.stdout
    assert list(forum.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("UNSTUCK_URL", "forum.example.org"),
        ("UNSTUCK_LOG_LEVEL", "loud"),
        ("UNSTUCK_METRICS_TOKEN", "hunter2"),
        ("UNSTUCK_WORKER_PROCESSES", "0"),
        ("DATABASE_URL", "mysql://forum:hunter2@127.0.0.1/forum"),
    ],
)
def test_a_setting_that_does_not_load_is_named_and_a_secret_is_not(variable, value):
    found = Examination(Forum(**{variable: value}))

    assert "settings" in found.having("error")
    assert variable in found["settings"]
    assert "hunter2" not in found.output


def test_servers_that_are_silent_or_absent_and_other_mistakes_are_all_found_at_once():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        forum = Forum(
            DATABASE_URL=f"postgres://forum:hunter2@127.0.0.1:{free_port()}/forum",
            REDIS_URL=f"redis://:hunter2@127.0.0.1:{silent.getsockname()[1]}/0",
            UNSTUCK_EMAIL_URL=f"smtp://forum:hunter2@127.0.0.1:{free_port()}",
            UNSTUCK_URL="https://forum.example.org",
            UNSTUCK_SECRET_KEY="hunter2",
            UNSTUCK_PROXYS="1",
            UNSTUCK_MODEL="no\x1b[2Jwhere",
        )
        forum.home.path.write_text("a file")
        found = Examination(forum)

    assert found.having("error") == {"home", "exposure", "mail", "redis", "database"}
    assert "not a folder" in found["home"]
    assert "Did you mean UNSTUCK_PROXIES?" in found["settings"]
    assert "easy to guess" in found["django"]
    assert "/nowhere lacks" in found["model"]
    assert "hunter2" not in found.output
