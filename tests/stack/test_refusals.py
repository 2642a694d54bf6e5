"""What stops a start is said in one line."""

import os
import socket

import pytest

from tests.forums import Forum

pytestmark = pytest.mark.slow


def only_line(done):
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_a_taken_port(forum):
    with socket.create_server(("127.0.0.1", forum.port)):
        done = forum.run("up", "--port", str(forum.port))

    assert only_line(done) == f"Port {forum.port} is taken. Choose another with --port."
    assert done.stdout == ""


def test_a_command_before_the_first_start(forum):
    assert only_line(forum.run("token", "bot")).endswith("yet. Run `unstuck up` first.")


def test_a_home_that_cannot_be_made(forum):
    forum.home.path.write_text("a file is in the way")

    assert "Name another folder in UNSTUCK_HOME" in only_line(forum.run("up"))
    forum.home.path.unlink()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "sqlite:///x"),
        ("DATABASE_URL", "x"),
        ("REDIS_URL", "x"),
        ("UNSTUCK_URL", "example.org"),
    ],
)
def test_a_malformed_address(name, value):
    with Forum(**{name: value}) as forum:
        assert only_line(forum.run("prepare")).startswith(f"{name} must look like")


def test_a_database_that_is_out_of_reach():
    with Forum(DATABASE_URL="postgres://me:hidden-word@%2Fnowhere/forum") as forum:
        line = only_line(forum.run("prepare"))

    assert line.startswith("Cannot use the database")
    assert "hidden-word" not in line


if os.geteuid() == 0:

    def test_a_home_that_only_root_can_reach(forum):
        forum.folder.chmod(0o700)

        assert "other accounts cannot reach" in only_line(forum.run("up", "--port", str(forum.port)))
